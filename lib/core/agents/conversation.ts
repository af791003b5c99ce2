/** The end of an agent's conversation, read from its CLI's own transcript. */
import { delay } from "../../base/async/deadline.ts";
import type { Clock } from "../../base/async/clock.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import type { Agent } from "./agent.ts";
import { readTranscript, TranscriptFinder } from "./transcript_file.ts";
import type { Said } from "./transcripts.ts";

/** How much of a file's end is read at first, and then at most. */
const TAIL_BYTES = [512 * 1024, 16 * 1024 * 1024];
/** A CLI writes its transcript a moment after it has said that it is done. */
const LAG_MS = { least: 200, most: 3000 };
const RECHECK_MS = 50;

interface Sources {
  clock: Clock;
  loginShell: LoginShell;
}

export interface Reply {
  /** Outside text. */
  text: string;
  /** False if a prompt or more work has come after it. */
  isLatest: boolean;
}

/** The end of the conversation, long enough to have something `from` that side if it can be. */
async function tailOf({ loginShell }: Sources, agent: Agent, from: Said["from"]): Promise<Said[]> {
  const { transcripts } = agent.cli;
  if (!transcripts) return [];
  const finder = new TranscriptFinder(transcripts.folders((await loginShell.get()).env));
  const { conversation: id, transcript } = agent.record;
  const path = await finder.find({ id, transcript });
  const size = path && (await Deno.stat(path).catch(() => null))?.size;
  if (!size) return [];
  let said: Said[] = [];
  for (const bytes of TAIL_BYTES) {
    const options = { start: Math.max(size - bytes, 0), withTools: from === "agent" };
    said = await readTranscript(path, transcripts, options).then(({ said }) => said, () => []);
    if (size <= bytes || said.some((part) => part.from === from)) break;
  }
  return said;
}

/** Null if it has given none. Right after a turn, it waits for the transcript to catch up. */
export async function lastReply(sources: Sources, agent: Agent): Promise<Reply | null> {
  for (;;) {
    const said = (await tailOf(sources, agent, "agent")).filter(({ from }) => from !== "title");
    const last = said.findLastIndex(({ from }) => from === "agent");
    const isLatest = last !== -1 && last === said.length - 1;
    const run = agent.status === "idle" && agent.live?.run;
    const idleMs = sources.clock.now() - Date.parse(agent.record.statusSince);
    const isOfLastTurn = run && isLatest && Date.parse(said[last].at ?? "") >= run.workedAt;
    if (run && run.turns > 0 && idleMs >= 0 && idleMs < LAG_MS[isOfLastTurn ? "least" : "most"]) {
      await delay(RECHECK_MS);
      continue;
    }
    if (last === -1) return null;
    const first = said.findLastIndex(({ from }, index) => index < last && from !== "agent") + 1;
    return { text: said.slice(first, last + 1).map(({ text }) => text).join("\n\n"), isLatest };
  }
}

/** What the CLI has named the conversation, if it has. Outside text. */
export async function titleOfConversation(sources: Sources, agent: Agent): Promise<string | null> {
  const said = await tailOf(sources, agent, "title");
  return said.findLast(({ from }) => from === "title")?.text ?? null;
}
