import { table } from "../../base/text/table.ts";
import { visible } from "../../base/text/visible.ts";
import type { AgentCalls } from "../../core/agents/commands/agents.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { realFolder } from "../../os/process/own.ts";
import type { ShipCalls } from "./daemon.ts";

export const pullRequest: Subcommand<ShipCalls & AgentCalls> = {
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
    const { title, branch, base, remote, commits, moreCommits, pullRequest, warnings } = preview;
    const lines = [
      table([
        ["Title", title],
        ["Branch", `${branch} into ${base}`],
        ["Remote", remote ?? "none"],
        ...pullRequest
          ? [["GitHub", `#${pullRequest.number}, ${pullRequest.state}: ${pullRequest.url}`]]
          : [],
      ]),
      "",
      ...(commits.length
        ? commits.map(({ id, subject }) => `${id} ${subject}`)
        : [`No commits that ${base} lacks.`]),
      ...(moreCommits ? [`and ${moreCommits} more`] : []),
    ];
    return { json: preview, warnings, text: visible(lines.join("\n")) };
  },
};
