/** The client's own limits. docs/protocol.md lists those that a user can meet. */
import { DAY_MS, HOUR_MS } from "../../../base/async/clock.ts";
import { PING_MS } from "../../../protocol/wire/limits.ts";

export const MAX_BLOCKS = 1000;
export const MAX_GROUPS_PER_FRIEND = 8;
export const MAX_OUTBOX = 1000;
export const MAX_ROSTER_CHANGES = 40;
/** A post that was tried can be overtaken by this many changes, and still be known as tried. */
export const MAX_ATTEMPTS_KEPT = 100;
export const MAX_EVENTS = 10_000;
export const EVENT_PAGE = 200;
/** How many of a log's latest positions are remembered, to compare and to put back. */
export const HISTORY = 1000;
/** A row is trusted for this many restarts. */
export const MAX_BURNED = 1000;
/** Calls waiting for their turn to save. */
export const MAX_PENDING_CHANGES = 2000;

/** How long after a link expires a join may still be read and answered. */
export const ANSWER_MS = 7 * DAY_MS;
export const REPOST_MS = HOUR_MS;
export const REWIND_MS = 1000;
export const HEADS_MS = 6 * HOUR_MS;
export const UPKEEP_MS = HOUR_MS;
/** The same problem with the same friend or group is reported once in this time. */
export const PROBLEM_MS = 10 * 60_000;

export const REQUEST_MS = 20_000;
export const SILENCE_MS = 3 * PING_MS;
/** How long an appended entry may take to come back before it is signed again. */
export const ECHO_MS = 10_000;
export const MIN_RETRY_MS = 250;
export const MAX_RETRY_MS = 60_000;
/** A stream that lasted this long was healthy, so the next retry is quick again. */
export const STEADY_MS = 30_000;
export const MAX_REFUSAL_BYTES = 1024;
export const RECEIVE_BATCH = 128;
/** Items that are saved here and not yet deleted from the relay. More than an inbox holds. */
export const MAX_UNSETTLED = 16_384;
