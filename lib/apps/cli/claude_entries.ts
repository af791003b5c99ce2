/** The subcommands that Claude Code runs. Neither starts a daemon. */
import { answerHook } from "../../clis/claude/hook.ts";
import { homeAt } from "../../os/home.ts";
import { Client } from "../../protocol/client.ts";
import { Refusal } from "../../core/refusals.ts";
import { print, readInput, revoke } from "../../os/process/own.ts";
import type { Invocation, Subcommand } from "../../core/callers/subcommand.ts";

/** A hook's input holds a tool's whole input, such as a file to be written. */
const MAX_HOOK_BYTES = 64 * 1024 * 1024;

const HOME = { "--home": { value: "DIR", about: "The Pond folder (default: the usual one)" } };

async function connect({ value, home }: Invocation): Promise<Client | null> {
  const named = value("--home");
  revoke("sys");
  const client = await Client.connect(named ? homeAt(named) : home());
  revoke("net", "write");
  return client;
}

export const hook: Subcommand = {
  usage: "",
  summary: "For Claude Code: report a hook's event from standard input",
  options: HOME,
  operands: [0, 0],
  async run(invocation) {
    const connecting = connect(invocation).catch(() => null);
    revoke("run");
    const [client, text] = await Promise.all([connecting, readInput(MAX_HOOK_BYTES)]);
    revoke("read");
    // Exit code 2 blocks a tool call, so one that cannot even be read does not go on.
    const answer = await answerHook(text, client).catch(() => {
      throw new Refusal("bad-argument", "The input is not one of Claude Code's hooks.");
    });
    if (answer) print(Deno.stdout, answer);
  },
};

export const mcp: Subcommand = {
  usage: "",
  summary: "For Claude Code: serve Pond's MCP tools on standard input and output",
  options: HOME,
  operands: [0, 0],
  async run(invocation) {
    // It keeps the right to spawn, for a skill's own servers.
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(await connect(invocation).catch(() => null));
  },
};
