import { table } from "../../base/text/table.ts";
import { visible } from "../../base/text/visible.ts";
import {
  changeOfStatus,
  statusAndWarnings,
  statusOf,
} from "../../core/agents/status_subcommand.ts";
import { number, textOf } from "../../core/callers/operands.ts";
import type { Invocation, Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import { realFolder } from "../../os/process/own.ts";
import type { Commands, Status } from "../daemon/api.ts";
import { CHOICE_OPTIONS, choicesOf } from "./choice_options.ts";
import { queuedOutput } from "./queue_command.ts";

const NO_REPO_SETTINGS = {
  "--no-repo-settings": {
    about: "Load only your own settings of the agent's CLI, none of the repository's",
  },
};

function repoSettings({ has }: Invocation): boolean | undefined {
  return has("--no-repo-settings") ? false : has("--repo-settings") || undefined;
}

export const newAgent: Subcommand<Commands> = {
  usage: "[--repo DIR] [--title T] [--base REF] [--] [PROMPT]",
  summary: "Start an agent in a new worktree, and print its id",
  details:
    "A PROMPT of - is read from standard input.\nThe CLI, model, effort, mode and Contained are the project's unless given. Anything looser than the project's waits for your click in the window.",
  options: {
    "--repo": {
      value: "DIR",
      about: "The folder to start in, in a repository (default: this one)",
    },
    "--title": { value: "T", about: "Its title (default: the prompt's first words)" },
    "--base": { value: "REF", about: "Where its branch starts (default: the default branch)" },
    "--branch": { value: "NAME", about: "Work on this existing branch" },
    "--pr": { value: "NUMBER", about: "Work on this pull request" },
    "--adopt": { value: "DIR", about: "Work in this existing worktree" },
    ...CHOICE_OPTIONS,
    "--no-setup": { about: "Skip the project's setup command" },
    ...NO_REPO_SETTINGS,
  },
  operands: [0, Infinity],
  async run(invocation) {
    const { operands, value, connect } = invocation;
    const adopt = value("--adopt") && realFolder(value("--adopt")!);
    const choices = choicesOf(invocation);
    const request = {
      repo: realFolder(value("--repo") ?? adopt ?? "."),
      branch: value("--branch"),
      pullRequest: number(invocation, "--pr"),
      adopt,
      title: value("--title"),
      base: value("--base"),
      ...choices,
      prompt: await textOf(operands),
      setup: invocation.has("--no-setup") ? false as const : undefined,
      repoSettings: repoSettings(invocation),
    };
    const daemon = await connect();
    if (Object.values(choices).some((one) => one !== undefined)) await daemon.call("clis.list", {});
    const agent = await daemon.call("agent.new", request);
    return { json: agent, text: agent.id, warnings: agent.warnings };
  },
};

export const list: Subcommand<Commands> = {
  usage: "",
  summary: "List the agents",
  operands: [0, 0],
  async run({ connect }) {
    const agents = await (await connect()).call("agent.list", {});
    const rows = agents.map(({ id, status, branch, title, reason }) =>
      [id, status, branch, reason ? `${title} (${reason})` : title].map(visible)
    );
    const text = rows.length
      ? table([["ID", "STATUS", "BRANCH", "TITLE"], ...rows])
      : "No agents yet. Start one with `pond new PROMPT` in a git repository.";
    return { json: agents, text };
  },
};

export const wait: Subcommand<Commands> = {
  usage: "ID --status S[,S] [--timeout SECONDS]",
  summary: "Wait until an agent has one of some statuses",
  options: {
    "--status": {
      value: "S[,S]",
      about: "starting, working, needs-you, idle, failed, stopped or archived",
    },
    "--timeout": { value: "SECONDS", about: "Give up with exit code 4 (default: never)" },
  },
  operands: [1, 1],
  async run(invocation) {
    const { operands: [id], value, connect } = invocation;
    const statuses = value("--status")?.toLowerCase().split(/[\s,]+/).filter(Boolean) as Status[];
    if (!statuses?.length) throw refusal("bad-argument", "--status is missing.");
    const seconds = number(invocation, "--timeout");
    return statusOf(await (await connect()).call("agent.wait", { id, statuses, seconds }));
  },
};

export const read: Subcommand<Commands> = {
  usage: "ID [--lines N]",
  summary: "Print an agent's screen as plain text",
  options: { "--lines": { value: "N", about: "The last N lines, history included" } },
  operands: [1, 1],
  async run(invocation) {
    const request = { id: invocation.operands[0], lines: number(invocation, "--lines") };
    const screen = await (await invocation.connect()).call("agent.read", request);
    return { json: screen, text: screen.text };
  },
};

export const send: Subcommand<Commands> = {
  usage: "ID [--queue] [--] TEXT",
  summary: "Send an agent a prompt",
  details:
    "It is refused over a draft or a dialog, and is never run as a !, / or # command.\nA TEXT of - is read from standard input.",
  options: { "--queue": { about: "Return at once, and send it when the agent is free" } },
  operands: [2, Infinity],
  async run({ operands: [id, ...words], has, connect }) {
    const text = await textOf(words);
    if (has("--queue")) {
      return queuedOutput(await (await connect()).call("queue.add", { id, text }));
    }
    await (await connect()).call("agent.send", { id, text });
    return { json: { sent: true }, text: "" };
  },
};

export const stop = changeOfStatus<Commands>(
  "agent.stop",
  "End an agent's processes, and keep its worktree and conversation",
);
export const resume: Subcommand<Commands> = {
  usage: "ID",
  summary: "Start a stopped agent again, in its conversation",
  options: {
    "--repo-settings": { about: "Undo an earlier --no-repo-settings" },
    "--no-setup": { about: "Skip a setup command that is due" },
    ...NO_REPO_SETTINGS,
  },
  operands: [1, 1],
  async run(invocation) {
    const request = {
      id: invocation.operands[0],
      repoSettings: repoSettings(invocation),
      setup: invocation.has("--no-setup") ? false : undefined,
    };
    return statusAndWarnings(await (await invocation.connect()).call("agent.resume", request));
  },
};
