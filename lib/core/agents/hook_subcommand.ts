/** `pond hook`: takes an event from a CLI to the daemon, and prints the answer. */
import { MAX_PROMPT_BYTES } from "../../base/limits.ts";
import { Refusal } from "../../base/refusal.ts";
import { print, readInput, revoke } from "../../os/process/own.ts";
import type { Calls, Channel } from "../../protocol/channel.ts";
import { connectTo } from "../../protocol/connect.ts";
import { HOME_OPTION, type Subcommand } from "../callers/subcommand.ts";
import { refusal } from "../refusals.ts";
import type { ReportCalls } from "./commands/reports.ts";

/** A hook's input holds a tool's whole input, such as a file to be written. */
const MAX_HOOK_BYTES = 64 * 1024 * 1024;

/** Answers an input that only one CLI sends, and gives null for any other. */
export type OwnHooks<Remote extends Calls<Remote>> = (
  text: string,
  client: Channel<Remote> | null,
) => Promise<string | null>;

/** It never starts a daemon. */
export function hookSubcommand<Remote extends Calls<Remote>>(own: OwnHooks<Remote>): Subcommand {
  return {
    usage: "",
    summary: "For an agent's CLI: report a hook's event from standard input",
    options: HOME_OPTION,
    operands: [0, 0],
    async run({ home }) {
      revoke("sys", "run");
      const connecting = Promise.try(() => connectTo<ReportCalls>(home().socket))
        .catch(() => null).finally(() => revoke("net", "write"));
      const [client, text] = await Promise.all([connecting, readInput(MAX_HOOK_BYTES)]);
      revoke("read");
      // Exit code 2 blocks a tool call, so one that cannot even be read does not go on.
      const answer = await own(text, client as Channel<Remote> | null)
        .then((answer) => answer ?? answerEvent(text, client)).catch(() => {
          throw refusal("bad-argument", "The input is not a hook of an agent's CLI.");
        });
      if (answer) print(Deno.stdout, answer);
    },
  };
}

async function answerEvent(text: string, client: Channel<ReportCalls> | null): Promise<string> {
  const input = JSON.parse(text);
  const event = input.hook_event_name;
  // A side conversation is never saved, and must not take the place of the one that is.
  if (!client || input.transcript_path === null) return "";
  // Status also comes from the terminal, so a report that fails must not disturb the CLI.
  const answer = await client.call("self.hook", {
    event,
    sessionId: input.session_id,
    transcript: input.transcript_path,
    backgroundTasks: input.background_tasks?.length,
  }).catch(() => null);
  return event === "UserPromptSubmit" ? answerPrompt(input.prompt ?? "", answer?.note, client) : "";
}

/** A prompt whose skill did not start is held back, rather than run with neither skill nor sandbox. */
async function answerPrompt(
  prompt: string,
  note: string | null | undefined,
  client: Channel<ReportCalls>,
): Promise<string> {
  try {
    const skill = prompt.includes("#")
      ? await client.call("self.prompt", { text: prompt.slice(0, MAX_PROMPT_BYTES) })
      : null;
    const additionalContext = [note, skill?.context].filter(Boolean).join("\n\n");
    const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext };
    return additionalContext ? JSON.stringify({ hookSpecificOutput }) : "";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return JSON.stringify({
      decision: "block",
      reason: `The skill did not start. ${error.message}`,
    });
  }
}
