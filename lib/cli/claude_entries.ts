/** The subcommands that Claude Code runs. Neither starts a daemon. */
import { usageIn } from "../claude/usage.ts";
import { homeAt } from "../home.ts";
import { Client } from "../ipc/client.ts";
import { readInput, revoke } from "./process.ts";
import type { Invocation, Subcommand } from "./subcommand.ts";

/** A hook's input holds a tool's whole input, such as a file to be written. */
const MAX_HOOK_BYTES = 64 * 1024 * 1024;

const HOME = { "--home": { value: "DIR", about: "The Pond folder (default: the usual one)" } };

async function connect({ value, home }: Invocation): Promise<Client | null> {
  const named = value("--home");
  revoke("run", "sys");
  const client = await Client.connect(named ? homeAt(named) : home());
  revoke("net", "write", "read");
  return client;
}

export const hook: Subcommand = {
  usage: "",
  summary: "For Claude Code: report a hook's event from standard input",
  options: HOME,
  operands: [0, 0],
  async run(invocation) {
    // Status also comes from the terminal, so a hook that fails must not disturb Claude Code.
    try {
      const [client, text] = await Promise.all([connect(invocation), readInput(MAX_HOOK_BYTES)]);
      const input = JSON.parse(text);
      // The status line's input names no event.
      if (!input.hook_event_name) {
        for (const window of usageIn(input)) await client?.call("usage.report", window);
        return;
      }
      await client?.call("self.hook", {
        event: input.hook_event_name,
        sessionId: input.session_id,
        backgroundTasks: input.background_tasks?.length,
      });
    } catch {
      return;
    }
  },
};

export const mcp: Subcommand = {
  usage: "",
  summary: "For Claude Code: serve Pond's MCP tools on standard input and output",
  options: HOME,
  operands: [0, 0],
  async run(invocation) {
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(await connect(invocation).catch(() => null));
  },
};
