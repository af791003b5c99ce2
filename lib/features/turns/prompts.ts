/** Names each turn by its prompt, which is read from the CLI's transcript and kept nowhere. */
import { cleanLine } from "../../base/text/outside.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { withPlainNames } from "../../core/agents/attachments.ts";
import { readTranscript, TranscriptFinder } from "../../core/agents/transcript_file.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { TurnView } from "./api.ts";

const MAX_READ_BYTES = 32 * 1024 * 1024;
const MAX_PROMPT_LENGTH = 200;

/** Only turns of the present conversation get one. */
export async function withPrompts(
  turns: TurnView[],
  { cli: { transcripts }, record }: Agent,
  login: Environment,
): Promise<TurnView[]> {
  const path = transcripts && await new TranscriptFinder(transcripts.folders(login))
    .find({ id: record.conversation, transcript: record.transcript });
  if (!path) return turns;
  const start = Math.max(0, (await Deno.stat(path)).size - MAX_READ_BYTES);
  const { said } = await readTranscript(path, transcripts, { start });
  const prompts = said.filter(({ from, at }) => from === "user" && at);
  return turns.map((turn, index) => {
    const since = turns[index - 1]?.endedAt ?? "";
    const own = prompts.filter(({ at }) => at! > since && (!turn.endedAt || at! <= turn.endedAt));
    // A prompt is written down a moment before or after its turn's first checkpoint.
    const distance = (at: string) => Math.abs(Date.parse(at) - Date.parse(turn.startedAt));
    const [nearest] = own.sort((a, b) => distance(a.at!) - distance(b.at!));
    const text = nearest &&
      cleanLine(withPlainNames(nearest.text).slice(0, MAX_PROMPT_LENGTH).toWellFormed());
    return { ...turn, prompt: text || null };
  });
}
