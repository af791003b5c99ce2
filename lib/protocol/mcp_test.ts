import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as z from "zod";
import { checkedTool, McpSession } from "./mcp.ts";
import { refusal } from "./refusals.ts";

function open(more = {}) {
  const [sent, signals] = [[], []];
  const tool = (call) =>
    checkedTool({ description: "", input: z.object({ text: z.string() }), readOnly: true }, call);
  const tools = {
    echo: tool(({ text }) => Promise.resolve({ content: [{ type: "text", text }] })),
    slow: tool((_, signal) => new Promise((end) => signals.push(signal) && (signal.onabort = end))),
  };
  const write = (line) => sent.push(JSON.parse(line));
  const session = new McpSession({ name: "pond", instructions: "", tools, write, ...more });
  const say = (message) => session.receive(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const ask = (method, params) => say({ id: "a", method, params }).then(() => sent.pop());
  return { session, sent, signals, say, ask };
}

Deno.test("a client gets its own version of MCP if that is known, or else the newest", async () => {
  const version = async (protocolVersion) =>
    (await open().ask("initialize", { protocolVersion })).result.protocolVersion;
  assert.deepEqual([await version("2025-03-26"), await version("3000")], [
    "2025-03-26",
    "2025-11-25",
  ]);
});

Deno.test("a wrong method, tool or argument is refused, and the session goes on", async () => {
  const { ask } = open();
  const call = async (name, args) => (await ask("tools/call", { name, arguments: args })).result;
  assert.equal((await ask("resources/list")).error.code, -32601);
  for (
    const [name, args, says] of [["constructor", {}, /no tool/], ["echo", {}, /text is missing/]]
  ) {
    const { isError, content } = await call(name, args);
    assert.ok(isError);
    assert.match(content[0].text, says);
  }
  assert.deepEqual(await call("echo", { text: "é" }), { content: [{ type: "text", text: "é" }] });
  const busy = open({ admit: () => assert.fail(refusal("too-many-requests")) });
  assert.match((await busy.ask("tools/list")).error.message, /Too many requests/);
});

Deno.test("a call that is given up gets no answer, and closing gives up the rest", async () => {
  const { session, sent, signals, say } = open();
  const params = { name: "slow", arguments: { text: "" } };
  const calls = [0, "0"].map((id) => say({ id, method: "tools/call", params }));
  await say({ method: "notifications/cancelled", params: { requestId: 0 } });
  assert.deepEqual(signals.map(({ aborted }) => aborted), [true, false]);
  session.close();
  await Promise.all(calls);
  assert.deepEqual(sent, []);
});

Deno.test("no line breaks a session, and each request gets one answer", async () => {
  const method = fc.constantFrom("initialize", "ping", "tools/list", "tools/call", "other");
  const request = fc.record({ id: fc.nat(), method, params: fc.dictionary(fc.string(), fc.nat()) });
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.json(), fc.string()), request, async (junk, request) => {
      const { session, sent, say } = open();
      await session.receive(junk);
      sent.length = 0;
      await say(request);
      assert.deepEqual(sent.map(({ id }) => id), [request.id]);
    }),
    { seed: 1 },
  );
});
