/** Whether an agent's next queued prompt may go, and if not, what it waits for. */
import type { Status } from "./views.ts";

export const WAITS = {
  turn: "It goes when the agent is free.",
  setup: "It goes once the agent has started.",
  dialog: "It waits until the agent's dialog is answered.",
  draft: "It waits until the text in the agent's input box is sent or cleared.",
  stopped: "It waits until the agent is resumed.",
  failed: "It waits because the agent's last request failed.",
  unsaved: "It waits because Pond cannot save to its database.",
  unconfirmed:
    "It is held, because it may have been sent already. Look at the agent's terminal first.",
  unverified:
    "It is held, because Pond cannot confirm that it is unchanged since it was queued. Read it first.",
} as const;

export type Wait = keyof typeof WAITS;

/** The waits that only someone's word ends. */
export const HOLDS: readonly Wait[] = ["failed", "unconfirmed", "unverified"];

interface Facts {
  status: Status;
  isRunning: boolean;
  /** Whether the prompt was queued or released since the status began. */
  isNewer: boolean;
  mayBeSent: boolean;
}

export function guardQueue({ status, isRunning, isNewer, mayBeSent }: Facts): Wait | null {
  if (mayBeSent) return "unconfirmed";
  if (status === "starting") return "setup";
  if (!isRunning) return "stopped";
  if (status === "needs-you") return "dialog";
  // The prompts after a failed one would most likely fail too, and be used up.
  if (status === "failed") return isNewer ? null : "failed";
  return status === "idle" ? null : "turn";
}
