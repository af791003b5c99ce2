/** Shares the daemon's time among terminals, with the owner's typing first. */
import { afterPoll } from "./after_poll.ts";

/** How long one terminal reads before everything else gets a turn. */
const TURN_MS = 0.5;
/** While the owner types, a flood gets short turns with rests between, which leaves a core free. */
const TYPING = { lastsMs: 1000, turnMs: 0.1, restMs: 2, othersRestMs: 8 };

let typingUntil = 0;
let typedInto = 0;

/** A terminal is known here by the `pid` of its program. */
export function noteTyping(pid: number): void {
  typedInto = pid;
  typingUntil = performance.now() + TYPING.lastsMs;
}

export function isTypingElsewhere(pid: number): boolean {
  return pid !== typedInto && performance.now() < typingUntil;
}

/** Calls `read` until it finds nothing or the turn is over, and `next` when the next turn comes. */
export function takeTurn(pid: number, read: () => boolean, next: () => void): void {
  const start = performance.now();
  const isTyping = start < typingUntil;
  const end = start + (isTyping ? TYPING.turnMs : TURN_MS);
  let hasMore;
  while ((hasMore = read()) && performance.now() < end);
  // Another's rests even with nothing more to read, or a flood that Pond keeps up with never would.
  if (isTypingElsewhere(pid)) setTimeout(next, TYPING.othersRestMs);
  else if (isTyping && hasMore) setTimeout(next, TYPING.restMs);
  else afterPoll(next);
}
