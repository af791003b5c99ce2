/** A local stand-in for the Messages API, which the real Claude Code talks to in tests. */
import { responsesApi } from "./scripted_responses.ts";

/**
 * A script maps a word to the replies that a prompt containing it gets, one for each request:
 * `{ text }`, `{ tool, input }`, `{ status }` for an HTTP error, or a function of the results of
 * the tools so far that returns (a promise of) one of those. Any other request gets "Done.".
 * `sandboxed` in an input is only for Codex. `tokens` in a reply is the size of the context that it reports.
 */
export function startScriptedApi(script = {}) {
  const requests = [];
  const closing = Promise.withResolvers();
  const codex = responsesApi(script, closing.promise);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = request.method === "POST" && new URL(request.url).pathname;
    if (path === "/v1/responses") return codex.answer(await request.json());
    if (path !== "/v1/messages") return new Response(null, { status: 404 });
    const body = await request.json().catch(() => ({}));
    // Auto mode asks how much harm a call could do.
    if (JSON.stringify(body.system ?? "").includes("<severity>")) {
      const content = [{ type: "text", text: "<severity>0</severity>" }];
      const usage = { input_tokens: 10, output_tokens: 10 };
      return Response.json({
        type: "message",
        role: "assistant",
        content,
        usage,
        stop_reason: "end_turn",
      });
    }
    if (!body.tools?.length && !JSON.stringify(body.messages).includes("second opinion")) {
      return stream({ text: JSON.stringify({ title: api.title }) });
    }
    requests.push(body);
    const reply = await Promise.race([nextReply(script, body), closing.promise]);
    if (!reply.status) return stream(reply);
    const error = { type: "invalid_request_error", message: "Scripted failure" };
    return Response.json({ type: "error", error }, { status: reply.status });
  });
  const api = {
    /** What Claude Code is told to call a conversation. Unset, it gets no title. */
    title: undefined,
    url: `http://127.0.0.1:${server.addr.port}`,
    script,
    /** The same for Codex, which follows the same script. */
    codex,
    /** The bodies of the main loop's requests. */
    requests,
    /** The user's texts in the newest request, without those that Claude Code adds. */
    prompts: () => userBlocks(requests.at(-1) ?? { messages: [] }).flatMap(promptText),
    toolResults: () => toolResults(userBlocks(requests.at(-1) ?? { messages: [] })),
    async close() {
      closing.resolve({ text: "Closing." });
      await server.shutdown();
    },
  };
  return api;
}

/** A reply that never comes, which keeps the agent working. */
export const never = () => new Promise(() => {});

function userBlocks(body) {
  return body.messages.filter(({ role }) => role === "user").flatMap(({ content }) =>
    typeof content === "string" ? [{ type: "text", text: content }] : content
  );
}

function promptText(block) {
  return block.type === "text" && !block.text.startsWith("<system-reminder>") ? [block.text] : [];
}

function toolResults(blocks) {
  return blocks.filter(({ type }) => type === "tool_result").map(({ content }) =>
    typeof content === "string" ? content : content.map(({ text }) => text).join("")
  );
}

function nextReply(script, body) {
  const blocks = userBlocks(body);
  const last = blocks.findLastIndex((block) => promptText(block).length);
  const word = Object.keys(script).find((word) => blocks[last]?.text.includes(word));
  const results = toolResults(blocks.slice(last));
  const reply = script[word]?.[results.length] ?? { text: "Done." };
  return typeof reply === "function" ? reply(results) : reply;
}

function stream({ text, tool, input, tokens = 10 }) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const usage = { input_tokens: tokens, output_tokens: 10 };
  const events = [
    ["message_start", {
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage,
      },
    }],
    ["content_block_start", {
      index: 0,
      content_block: tool
        ? { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} }
        : { type: "text", text: "" },
    }],
    ["content_block_delta", {
      index: 0,
      delta: tool
        ? {
          type: "input_json_delta",
          partial_json: JSON.stringify({ ...input, sandboxed: undefined }),
        }
        : { type: "text_delta", text },
    }],
    ["content_block_stop", { index: 0 }],
    ["message_delta", { delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage }],
    ["message_stop", {}],
  ];
  return new Response(
    events.map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
      .join(""),
    { headers: { "content-type": "text/event-stream" } },
  );
}
