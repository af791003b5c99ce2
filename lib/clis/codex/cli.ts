import { type Subcommand, WOKEN_OPTION } from "../../core/callers/subcommand.ts";
import { executable } from "../../os/install/layout.ts";
import { print, revoke, revokeAll } from "../../os/process/own.ts";
import { LineSplitter } from "../../protocol/lines.ts";

/** A request can hold a whole file. */
const MAX_REQUEST_BYTES = 256 * 1024 * 1024;
/** Longer than most pauses within a turn, since waking costs a start of Deno. */
const QUIET_MS = 20_000;

/**
 * Codex asks its executor to put each command in Codex's own sandbox, which mostly cannot start
 * inside Pond's, and would keep the agent from its branch and its ports. So where the mode lets
 * commands write the worktree, Pond's sandbox stands in for it. What Codex asks the owner stays.
 */
export const codexRelay: Subcommand = {
  usage: "",
  summary: "For a contained Codex: pass its requests on to its sandbox",
  options: WOKEN_OPTION,
  operands: [0, 0],
  revokesFfi: true,
  async run({ root, has }) {
    const input = (await import("../../os/process/doze.ts")).dozingInput({
      command: [executable(root, "pond"), "codex-relay"],
      isWoken: has("--woken"),
      quietMs: QUIET_MS,
    });
    revoke("ffi");
    revokeAll();
    const lines = new LineSplitter(MAX_REQUEST_BYTES);
    for await (const chunk of input) {
      for (const line of lines.push(chunk)) {
        const request = JSON.parse(line);
        const sandbox = request.params?.sandbox;
        if (sandbox) request.params.sandbox = null;
        print(Deno.stdout, sandbox ? JSON.stringify(request) : line);
      }
    }
  },
};
