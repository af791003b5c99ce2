/** A local stand-in for the Responses API, which the real Codex talks to in tests. */

/**
 * It takes the same scripts as scripted_api.ts. A `tool` is "Bash", "Write", an MCP tool, or
 * "exec" with JavaScript as its `input`. With a `namespace` it is called as a plain function.
 */
export function responsesApi(script, closing) {
  const requests = [];
  const input = () => requests.at(-1)?.input ?? [];
  return {
    /** The bodies of the main loop's requests. */
    requests,
    /** The user's texts in the newest request, without those that Codex adds. */
    prompts: () => input().flatMap(promptTexts),
    toolResults: () => toolResults(input()),
    async answer(body) {
      if (body.text?.format?.schema?.properties?.title) {
        return stream({ text: '{"title":"Title"}' });
      }
      requests.push(body);
      const reply = await Promise.race([nextReply(script, body), closing]);
      if (!reply.status) return stream(reply);
      const error = { type: "invalid_request_error", message: "Scripted failure", ...reply.error };
      return Response.json({ error }, { status: reply.status, headers: reply.headers });
    },
  };
}

function promptTexts({ role, content }) {
  const texts = role === "user" ? content.flatMap(({ text }) => text ?? []) : [];
  return texts.filter((text) => !/^(<[a-z_]+[ >]|<\/image>|# AGENTS\.md)/.test(text));
}

function toolResults(input) {
  return input.filter(({ type }) => type?.endsWith("_output")).map(({ output }) =>
    (typeof output === "string" ? output : output.map(({ text }) => text).join(""))
      .replace(/^Script completed\n.*\nOutput:\n/, "")
  );
}

function nextReply(script, { input }) {
  const last = input.findLastIndex((item) => promptTexts(item).length);
  const word = Object.keys(script).find((word) => promptTexts(input[last]).join().includes(word));
  const results = toolResults(input.slice(last));
  const reply = script[word]?.[results.length] ?? { text: "Done." };
  return typeof reply === "function" ? reply(results) : reply;
}

/** Unless a command says `sandboxed`, the model asks to run it outside Codex's sandbox. */
function codeFor(tool, input) {
  if (tool === "exec") return input;
  const call = (name, value) => `(await tools.${name}(${JSON.stringify(value)}))`;
  if (tool === "Bash") {
    const asking = { sandbox_permissions: "require_escalated", justification: "Scripted" };
    const options = { cmd: input.command, yield_time_ms: 30_000, ...!input.sandboxed && asking };
    return `text(${call("exec_command", options)}.output)`;
  }
  if (tool === "Write") {
    const lines = input.content.trimEnd().replace(/^/gm, "+");
    const patch = `*** Begin Patch\n*** Add File: ${input.file_path}\n${lines}\n*** End Patch`;
    return `text(${call("apply_patch", patch)})`;
  }
  return `text(${
    call(tool.replaceAll("-", "_"), input)
  }.content.map((part) => part.text).join(""))`;
}

function stream({ text, tool, namespace, input = {}, headers }) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const item = namespace
    ? {
      type: "function_call",
      call_id: id,
      namespace,
      name: tool,
      arguments: JSON.stringify(input),
    }
    : tool
    ? {
      type: "custom_tool_call",
      call_id: id,
      name: "exec",
      input: `// @exec: {"yield_time_ms": 120000}\n${codeFor(tool, input)}`,
    }
    : {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text }],
    };
  const usage = { input_tokens: 50_000, output_tokens: 10, total_tokens: 50_010 };
  const events = [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
  return new Response(
    events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
    { headers: { "content-type": "text/event-stream", ...headers } },
  );
}
