/** Requests to the daemon, and its events. */
import type { Commands, Event } from "../../lib/apps/daemon/api.ts";
import { wholeEvent, wholeResult } from "../../lib/apps/daemon/older_daemon.ts";
import { Refusal } from "../../lib/base/refusal.ts";
import { Channel } from "../../lib/protocol/channel.ts";
import { isRefusal, REFUSALS } from "../../lib/core/refusals.ts";
import { onHost, post, reloads } from "./host.ts";

const listeners = new Set<(event: Event) => void>();

/** More calls than one page ever makes. */
const IDS_EACH_LOAD = 2 ** 40;

const channel = new Channel<Commands>(
  { write: (line) => post({ type: "line", line }), close() {} },
  {
    lost: REFUSALS["daemon-lost"],
    firstId: 1 + reloads * IDS_EACH_LOAD,
    amend: wholeResult,
    onEvent(event) {
      const whole = wholeEvent(event as Event);
      listeners.forEach((listener) => listener(whole));
    },
  },
);

onHost("lines", ({ lines }) => {
  post({ type: "received" });
  for (const line of lines) {
    // A fault in one listener must not lose the lines after it.
    try {
      channel.receive(JSON.parse(line));
    } catch (error) {
      reportError(error);
    }
  }
});

export const greet = channel.greet.bind(channel);
/** Rejects with a `Refusal`, whose message is the daemon's sentence for the user. */
export const call: typeof channel.call = channel.call.bind(channel);
/** Sends a request whose outcome does not matter. */
export const tell: typeof channel.tell = channel.tell.bind(channel);

/** Returns a function that stops listening. */
export function onEvent<Name extends Event["event"]>(
  name: Name,
  handle: (event: Extract<Event, { event: Name }>) => void,
): () => void {
  const listener = (event: Event) => {
    if (event.event === name) handle(event as Extract<Event, { event: Name }>);
  };
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** The code of a refusal, and empty for any other error. */
export function codeOf(error: unknown): string {
  return error instanceof Refusal ? error.failure.code : "";
}

/** Whether a request ended because the user said no to its sheet, which needs no message. */
export function wasDeclined(error: unknown): boolean {
  return isRefusal(error, "denied");
}

/** Whether the daemon is from before an upgrade, and lacks the command. */
export function isTooOld(error: unknown): boolean {
  return isRefusal(error, "unknown-command");
}

export function sentence(error: unknown): string {
  // The daemon words this one for an agent or a shell.
  if (isRefusal(error, "no-answer")) {
    return "The question ran out of time, so nothing was done. Try again.";
  }
  return error instanceof Error ? error.message : String(error);
}
