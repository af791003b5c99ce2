import { visible } from "../../base/text/visible.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import type { ReviewCalls } from "./daemon.ts";

export const diff: Subcommand<ReviewCalls> = {
  usage: "ID",
  summary: "Print an agent's own changes, untracked files included",
  options: { "--binary": { about: "Include the contents of binary files, for `git apply`" } },
  operands: [1, 1],
  async run({ operands: [id], has, connect }) {
    const request = { id, binary: has("--binary") };
    const { base64, leftOut } = await (await connect()).call("agent.diff", request);
    const bytes = Uint8Array.fromBase64(base64);
    const warnings = leftOut ? [leftOut] : [];
    const text = new TextDecoder().decode(bytes);
    // A pipe gets the exact bytes. A terminal must not act on what the files hold.
    const forTerminal = () => visible(text.replaceAll("\r\n", "\n")).replace(/\n$/, "");
    return {
      json: { diff: text, warnings },
      warnings,
      text: Deno.stdout.isTerminal() ? forTerminal() : bytes,
    };
  },
};
