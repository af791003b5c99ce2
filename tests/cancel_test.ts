/** A tool call that the agent gives up leaves no sheet and does nothing more. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skillTools } from "../lib/features/skills/mcp.ts";
import { serversInService } from "../lib/features/skills/servers_link.ts";
import { launchService } from "../lib/os/process/launch_service.ts";
import { sessionWithClient } from "./support/mcp_client.ts";
import { eventually } from "./support/waiting.ts";
import { ownedAgent, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("Esc in Claude Code withdraws the sheet of its tool call", async (world) => {
  let requests = 0;
  await using site = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++requests}`),
  );
  world.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["mcp__pond"] } }));
  const url = `http://127.0.0.1:${site.addr.port}/`;
  world.api.script.VISIT = [{ tool: "mcp__pond__browser_navigate", input: { url } }];
  const { owner, id } = await ownedAgent(world, { prompt: "VISIT it" });
  const sheet = await owner.nextSheet();
  await owner.type(await owner.terminal(id), "\x1b");
  await owner.until(() => owner.state.sheets.length === 0);
  await assert.rejects(owner.call("sheet.answer", { id: sheet.id, grant: "project" }), {
    code: "no-such-sheet",
  });
  const feed = await owner.call("feed.list", { agent: id });
  assert.ok(feed.some(({ text }) => text.endsWith("It was withdrawn.")));
  assert.deepEqual([requests, owner.state.projects[0].origins], [0, []]);
});

worldTest("a cancelled write is never typed, and other calls go on", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  const inside = await world.peerInside(owner, id);
  const { id: terminal } = await inside.call("self.terminal.open");
  const write = (text) => inside.request("self.terminal.write", { terminal, text });
  await write("sh -c 'until [ -e go ]; do sleep 0.05; done'");
  const [kept, cancelled] = [write("touch right"), write("touch wrong")];
  inside.cancel();
  assert.equal((await cancelled).error.code, "withdrawn");
  world.write(`${tree}/go`, "");
  assert.equal((await kept).error, undefined);
  await eventually(() => existsSync(`${tree}/right`));
  assert.ok(!existsSync(`${tree}/wrong`));
});

/** It never answers a call, and notes each message in a file. */
const SERVER = String.raw`while read -r line; do
  echo "$line" >> heard
  id=$(echo "$line" | sed 's/.*"id":\([0-9]*\).*/\1/')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *tools/list*) result='{"tools":[{"name":"slow","inputSchema":{"type":"object"}}]}' ;;
    *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done`;

worldTest("a skill's server is told of a cancelled call", async (world) => {
  const enter = world.write("enter", '#!/bin/sh\nshift\nexec "$@"\n', 0o755);
  const declared = {
    name: "own",
    command: "/bin/sh",
    args: [world.write("serve", SERVER)],
    env: {},
  };
  const needs = { install: { bin: `${world.install}/bin` }, home: { root: world.pondHome } };
  const start = serversInService(() => Promise.resolve(launchService(needs, "skills", world.env)));
  const servers = await start([declared], { enter, bundle: world.home });
  world.onClose(servers.close);
  const { client } = await sessionWithClient(skillTools(servers));
  const hears = (word) =>
    eventually(() => Deno.readTextFileSync(`${world.home}/heard`).includes(word), word);

  const call = new AbortController();
  const given = assert.rejects(
    client.callTool({ name: "skill_own_slow", arguments: {} }, undefined, { signal: call.signal }),
  );
  await hears("tools/call");
  call.abort();
  await Promise.all([given, hears("notifications/cancelled")]);
});
