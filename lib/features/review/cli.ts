import { visible } from "../../base/text/visible.ts";
import { number } from "../../core/callers/operands.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import type { Scope } from "./api.ts";
import type { ReviewCalls } from "./daemon.ts";

export const diff: Subcommand<ReviewCalls> = {
  usage: "ID [--turn N]",
  summary: "Print an agent's own changes, untracked files included",
  options: {
    "--turn": { value: "N", about: "Only what that turn changed" },
    "--uncommitted": { about: "Only what no commit has" },
    "--against": { value: "ID", about: "How its files differ from another agent's" },
    "--binary": { about: "Include the contents of binary files, for `git apply`" },
  },
  operands: [1, 1],
  async run(invocation) {
    const { operands: [id], has, value, connect } = invocation;
    const [turn, other] = [number(invocation, "--turn"), value("--against")];
    const [scope, another]: Scope[] = [
      ...turn === undefined ? [] : [{ kind: "turn", turn } as const],
      ...other === undefined ? [] : [{ kind: "agent", other } as const],
      ...has("--uncommitted") ? [{ kind: "uncommitted" } as const] : [],
    ];
    if (another) {
      throw refusal("bad-argument", "Give only one of --turn, --uncommitted and --against.");
    }
    const request = { id, binary: has("--binary") };
    const daemon = await connect();
    const { base64, leftOut } =
      await (scope
        ? daemon.call("review.diff", { ...request, scope })
        : daemon.call("agent.diff", request));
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
