import { table } from "../../base/text/table.ts";
import { visible } from "../../base/text/visible.ts";
import { changeOfStatus, statusAndWarnings } from "../../core/agents/status_subcommand.ts";
import { number, textOf } from "../../core/callers/operands.ts";
import type { Invocation, Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import { realFolder } from "../../os/process/own.ts";
import type { Commands } from "../daemon/api.ts";
import { ATTACH, withAttachments } from "./attach.ts";
import { CHOICE_OPTIONS, choicesOf } from "./choice_options.ts";
import { queuedOutput } from "./queue_command.ts";

const NO_REPO_SETTINGS = {
  "--no-repo-settings": {
    about: "Load only your own settings of the agent's CLI, none of the repository's",
  },
};

const NOT_LATEST =
  "The agent has not finished an answer to its newest prompt. This is what it said last.";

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
    "--title": { value: "T", about: "Its title (default: one that its CLI makes from the prompt)" },
    "--base": { value: "REF", about: "Where its branch starts (default: the default branch)" },
    "--branch": { value: "NAME", about: "Work on this existing branch" },
    "--pr": { value: "NUMBER", about: "Work on this pull request" },
    "--issue": {
      value: "NUMBER",
      about: "Work on this GitHub issue, whose text follows the prompt",
    },
    "--name": { value: "BRANCH", about: "Name its new branch (default: from the title)" },
    "--adopt": { value: "DIR", about: "Work in this existing worktree" },
    ...CHOICE_OPTIONS,
    ...ATTACH,
    "--no-setup": { about: "Skip the project's setup command" },
    ...NO_REPO_SETTINGS,
  },
  operands: [0, Infinity],
  async run(invocation) {
    const { operands, value } = invocation;
    const adopt = value("--adopt") && realFolder(value("--adopt")!);
    const choices = choicesOf(invocation);
    const request = {
      repo: realFolder(value("--repo") ?? adopt ?? "."),
      branch: value("--branch"),
      pullRequest: number(invocation, "--pr"),
      issue: number(invocation, "--issue"),
      name: value("--name"),
      adopt,
      title: value("--title"),
      base: value("--base"),
      ...choices,
      prompt: await textOf(operands),
      setup: invocation.has("--no-setup") ? false as const : undefined,
      repoSettings: repoSettings(invocation),
    };
    const agent = await withAttachments(invocation, async (daemon, attachments) => {
      if (
        [...Object.values(choices), request.issue, request.name].some((one) => one !== undefined)
      ) {
        await daemon.call("clis.list", {});
      }
      return daemon.call("agent.new", { ...request, attachments });
    });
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

export const read: Subcommand<Commands> = {
  usage: "ID [--lines N] [--reply]",
  summary: "Print an agent's screen, or its last answer, as plain text",
  options: {
    "--lines": { value: "N", about: "The last N lines, history included" },
    "--reply": { about: "Its last answer, whole, even if it is stopped or archived" },
  },
  operands: [1, 1],
  async run(invocation) {
    const { operands: [id], has, connect } = invocation;
    const lines = number(invocation, "--lines");
    if (!has("--reply")) {
      const screen = await (await connect()).call("agent.read", { id, lines });
      return { json: screen, text: screen.text };
    }
    if (has("--lines")) throw refusal("bad-usage", "Give only one of --lines and --reply.");
    const reply = await (await connect()).call("agent.reply", { id });
    // A pipe gets the exact text. A terminal must not act on what a model wrote.
    const text = Deno.stdout.isTerminal()
      ? visible(reply.text.replaceAll("\r\n", "\n"))
      : reply.text;
    return { json: reply, text, warnings: reply.isLatest ? [] : [NOT_LATEST] };
  },
};

export const send: Subcommand<Commands> = {
  usage: "ID [--queue] [--attach FILE]... [--] TEXT",
  summary: "Send an agent a prompt",
  details:
    "It is refused over a draft or a dialog, and is never run as a !, / or # command.\nA TEXT of - is read from standard input.",
  options: {
    "--queue": { about: "Return at once, and send it when the agent is free" },
    ...ATTACH,
  },
  operands: [2, Infinity],
  async run(invocation) {
    const { operands: [id, ...words], has } = invocation;
    const text = await textOf(words);
    return withAttachments(invocation, async (daemon, attachments) => {
      const request = { id, text, attachments };
      if (has("--queue")) return queuedOutput(await daemon.call("queue.add", request));
      await daemon.call("agent.send", request);
      return { json: { sent: true }, text: "" };
    });
  },
};

export const rename: Subcommand<Commands> = {
  usage: "ID [--] TITLE",
  summary: "Give an agent another title",
  operands: [2, Infinity],
  async run({ operands: [id, ...words], connect }) {
    const agent = await (await connect()).call("agent.rename", { id, title: words.join(" ") });
    return { json: agent, text: "" };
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
