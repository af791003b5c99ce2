/** The subcommands that show an agent's work. */
import { visible } from "../../base/text/visible.ts";
import { realFolder } from "../../os/process/own.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { table } from "../../base/text/table.ts";

export const diff: Subcommand = {
  usage: "ID",
  summary: "Print an agent's changes from the merge base, untracked files included",
  options: { "--binary": { about: "Include the contents of binary files, for `git apply`" } },
  operands: [1, 1],
  async run({ operands: [id], has, connect }) {
    const bytes = Uint8Array.fromBase64(
      (await (await connect()).call("agent.diff", { id, binary: has("--binary") })).base64,
    );
    const text = new TextDecoder().decode(bytes);
    // A pipe gets the exact bytes. A terminal must not act on what the files hold.
    const forTerminal = () => visible(text.replaceAll("\r\n", "\n")).replace(/\n$/, "");
    return { json: { diff: text }, text: Deno.stdout.isTerminal() ? forTerminal() : bytes };
  },
};

export const pullRequest: Subcommand = {
  usage: "[ID]",
  summary: "Preview an agent's pull request; it never pushes",
  details: "Without an ID, the agent is the one whose worktree this is.",
  operands: [0, 1],
  async run({ operands, connect }) {
    const here = operands.length ? "" : `${realFolder(".")}/`;
    const client = await connect();
    const id = operands[0] ??
      (await client.call("agent.list", {})).find(({ worktree }) => here.startsWith(`${worktree}/`))
        ?.id;
    const preview = await client.call("agent.pr", { id });
    const { title, branch, base, remote, commits, moreCommits } = preview;
    const lines = [
      table([["Title", title], ["Branch", `${branch} into ${base}`], ["Remote", remote ?? "none"]]),
      "",
      ...(commits.length
        ? commits.map(({ id, subject }) => `${id} ${subject}`)
        : ["No commits yet."]),
      ...(moreCommits ? [`and ${moreCommits} more`] : []),
    ];
    return { json: preview, text: visible(lines.join("\n")) };
  },
};
