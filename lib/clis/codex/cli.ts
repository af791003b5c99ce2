import { chunksOf } from "../../base/async/transfer.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { print, revokeAll } from "../../os/process/own.ts";
import { LineSplitter } from "../../protocol/lines.ts";

/** A request can hold a whole file. */
const MAX_REQUEST_BYTES = 256 * 1024 * 1024;

/**
 * Codex asks its executor to put each command in Codex's own sandbox, which mostly cannot start
 * inside Pond's, and would keep the agent from its branch and its ports. So where the mode lets
 * commands write the worktree, Pond's sandbox stands in for it. What Codex asks the owner stays.
 */
export const codexRelay: Subcommand = {
  usage: "",
  summary: "For a contained Codex: pass its requests on to its sandbox",
  operands: [0, 0],
  async run() {
    revokeAll();
    const lines = new LineSplitter(MAX_REQUEST_BYTES);
    for await (const chunk of chunksOf(Deno.stdin)) {
      for (const line of lines.push(chunk)) {
        const request = JSON.parse(line);
        const sandbox = request.params?.sandbox;
        if (sandbox) request.params.sandbox = null;
        print(Deno.stdout, sandbox ? JSON.stringify(request) : line);
      }
    }
  },
};
