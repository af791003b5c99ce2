import { table } from "../../base/text/table.ts";
import { timeWords } from "../../base/text/times.ts";
import { number, textOf } from "../../core/callers/operands.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import { wordsFor } from "./api.ts";
import type { TurnsCalls } from "./daemon.ts";

const turns: Subcommand<TurnsCalls> = {
  usage: "ID",
  summary: "List an agent's turns, and how much each changed",
  options: { "--kept": { about: "List the states kept from before each rewind or discard" } },
  operands: [1, 1],
  async run({ operands: [id], has, connect }) {
    const { turns, kept, warnings } = await (await connect()).call("turns.list", {
      id,
      prompts: true,
    });
    const [json, head, rows] = has("--kept")
      ? [
        kept,
        ["KEPT", "AT", "BEFORE"],
        kept.map(({ kept, at, to }) => [
          `${kept}`,
          timeWords(at, "dateAndTime"),
          to ? `a rewind to the files ${wordsFor(to)}` : "a discard or its undo",
        ]),
      ]
      : [
        turns,
        ["TURN", "STARTED", "FILES", "LINES", "PROMPT"],
        turns.map(({ turn, startedAt, endedAt, files, added, removed, prompt }) => [
          `${turn}`,
          timeWords(startedAt, "dateAndTime"),
          ...endedAt ? [`${files}`, `+${added} -${removed}`] : ["", "not ended yet"],
          (prompt ?? "").slice(0, 60).toWellFormed(),
        ]),
      ];
    const none = has("--kept") ? "No state has been kept." : "The agent has had no turn yet.";
    return { json, warnings, text: rows.length > 0 ? table([head, ...rows]) : none };
  },
};

const rewind: Subcommand<TurnsCalls> = {
  usage: "ID --turn N",
  summary: "Put an agent's files back as they were after a turn",
  details:
    "The present files are kept first. Ignored files, commits and git's index stay as they are.",
  options: {
    "--turn": { value: "N", about: "The turn. 0 is the start" },
    "--before": { about: "As they were when that turn began" },
    "--undo": { about: "As they were before the last rewind" },
    "--kept": { value: "N", about: "As they were in a state that `pond turns ID --kept` lists" },
  },
  operands: [1, 1],
  async run(invocation) {
    const { operands: [id], has, connect } = invocation;
    const [turn, kept] = [number(invocation, "--turn"), number(invocation, "--kept")];
    if ([turn !== undefined, kept !== undefined, has("--undo")].filter(Boolean).length !== 1) {
      throw refusal("bad-argument", "Give one of --turn, --undo and --kept.");
    }
    if (has("--before") && turn === undefined) {
      throw refusal("bad-argument", "--before needs --turn.");
    }
    if (!Number.isSafeInteger(turn ?? kept ?? 0) || kept === 0) {
      throw refusal("bad-argument", "That is not the number of a turn or of a kept state.");
    }
    const to = turn !== undefined ? { turn, before: has("--before") } : kept ? { kept } : null;
    const done = await (await connect()).call("turns.rewind", { id, to });
    const files = done.changed === 1 ? "1 file" : `${done.changed} files`;
    return {
      json: done,
      warnings: done.warnings,
      text: `Put back ${files}, as ${
        wordsFor(done.to)
      }. To undo: pond rewind ${id} --kept ${done.kept}`,
    };
  },
};

const fork: Subcommand<TurnsCalls> = {
  usage: "ID [--turn N] [--] [PROMPT]",
  summary: "Start a new agent with another's files and conversation, and print its id",
  details: "A PROMPT of - is read from standard input.",
  options: {
    "--turn": { value: "N", about: "As they were after this turn (default: as they are now)" },
    "--no-repo-settings": {
      about: "Load only your own settings of the agent's CLI, none of the repository's",
    },
  },
  operands: [1, Infinity],
  async run(invocation) {
    const { operands: [id, ...words], has, connect } = invocation;
    const request = {
      id,
      turn: number(invocation, "--turn"),
      prompt: await textOf(words),
      repoSettings: has("--no-repo-settings") ? false as const : undefined,
    };
    const agent = await (await connect()).call("turns.fork", request);
    return { json: agent, text: agent.id, warnings: agent.warnings };
  },
};

export const TURNS_SUBCOMMANDS = { turns, rewind, fork };
