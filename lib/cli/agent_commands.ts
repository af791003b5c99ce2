import type { Agent, Status } from "../ipc/protocol.ts";
import { MAX_PROMPT_BYTES } from "../limits.ts";
import { Refusal } from "../refusals.ts";
import { visible } from "../text/visible.ts";
import { readInput } from "./process.ts";
import type { Invocation, Output, Subcommand } from "./subcommand.ts";
import { table } from "./table.ts";

const NO_REPO_SETTINGS = {
  "--no-repo-settings": {
    about: "Load only your own Claude Code settings, none of the repository's",
  },
};

function repoSettings({ has }: Invocation): false | undefined {
  return has("--no-repo-settings") ? false : undefined;
}

function number({ value }: Invocation, option: string): number | undefined {
  const text = value(option);
  if (text === undefined) return undefined;
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) {
    throw new Refusal("bad-argument", `${option} needs a number.`);
  }
  return Number(text);
}

/** The operands as one text, or standard input for a lone "-". */
function textOf(operands: string[]): string | Promise<string> {
  const text = operands.join(" ");
  // Twice the limit, since a CRLF counts as one byte.
  return text === "-" ? readInput(2 * MAX_PROMPT_BYTES) : text;
}

function realFolder(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    throw new Refusal("no-folder");
  }
}

function statusOf(agent: Agent): Output {
  return { json: agent, text: agent.reason ? `${agent.status}: ${agent.reason}` : agent.status };
}

export const newAgent: Subcommand = {
  usage: "[--repo DIR] [--title T] [--base REF] [--] [PROMPT]",
  summary: "Start an agent in a new worktree, and print its id",
  details: "A PROMPT of - is read from standard input.",
  options: {
    "--repo": { value: "DIR", about: "A folder in the repository (default: this one)" },
    "--title": { value: "T", about: "Its title (default: the prompt's first words)" },
    "--base": { value: "REF", about: "Where its branch starts (default: the default branch)" },
    ...NO_REPO_SETTINGS,
  },
  operands: [0, Infinity],
  async run(invocation) {
    const { operands, value, connect } = invocation;
    const request = {
      repo: realFolder(value("--repo") ?? "."),
      title: value("--title"),
      base: value("--base"),
      prompt: await textOf(operands),
      repoSettings: repoSettings(invocation),
    };
    const agent = await (await connect()).call("agent.new", request);
    return { json: agent, text: agent.id };
  },
};

export const list: Subcommand = {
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

export const wait: Subcommand = {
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
    if (!statuses?.length) throw new Refusal("bad-argument", "--status is missing.");
    const seconds = number(invocation, "--timeout");
    return statusOf(await (await connect()).call("agent.wait", { id, statuses, seconds }));
  },
};

export const read: Subcommand = {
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

export const send: Subcommand = {
  usage: "ID [--] TEXT",
  summary: "Send an agent a prompt",
  details:
    "It is refused over a draft or a dialog, and is never run as a !, / or # command.\nA TEXT of - is read from standard input.",
  operands: [2, Infinity],
  async run({ operands: [id, ...words], connect }) {
    const text = await textOf(words);
    await (await connect()).call("agent.send", { id, text });
    return { json: { sent: true }, text: "" };
  },
};

export const stop: Subcommand = {
  usage: "ID",
  summary: "End an agent's processes, and keep its worktree and conversation",
  operands: [1, 1],
  run: async ({ operands: [id], connect }) =>
    statusOf(await (await connect()).call("agent.stop", { id })),
};

export const resume: Subcommand = {
  usage: "ID",
  summary: "Start a stopped agent again, in its conversation",
  options: NO_REPO_SETTINGS,
  operands: [1, 1],
  async run(invocation) {
    const request = { id: invocation.operands[0], repoSettings: repoSettings(invocation) };
    return statusOf(await (await invocation.connect()).call("agent.resume", request));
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
