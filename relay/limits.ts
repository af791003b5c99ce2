/** The relay's limits. docs/relay.md lists them. */

import { DAY_MS, HOUR_MS } from "../lib/base/async/clock.ts";

/** The limits that flags set. */
export interface Limits {
  /** Units that one token may have waiting in an inbox. */
  share: number;
  /** Requests a second for one token or key. */
  rate: number;
  retentionDays: number;
  inboxes: number;
  connections: number;
  connectionsPerAddress: number;
}

export const DEFAULT_LIMITS: Limits = {
  share: 256,
  rate: 20,
  retentionDays: 30,
  inboxes: 20_000,
  connections: 16_000,
  connectionsPerAddress: 256,
};

/** An item uses one unit of a share for each 8 KiB, or part of that. */
export function unitsOf(item: Uint8Array): number {
  return Math.ceil(item.length / 8192);
}

/** A log is kept after it is read, so it is given more room and time than an inbox. */
export const LOG_SHARE_FACTOR = 20;
export const LOG_RETENTION_FACTOR = 3;
/** A whole log holds this many members' shares, counting those who have gone. */
export const LOG_SHARES = 64;
export const MAX_FORMER_MEMBERS = 64;
export const GROUPS_PER_INBOX = 4;
export const NEW_GROUP_BURST = 32;
export const NEW_GROUP_EVERY_MS = HOUR_MS;
/** An inbox or group that nobody uses for this long is deleted. */
export const IDLE_MS = 365 * DAY_MS;

export const BURST_SECONDS = 5;
/** Appends are slower than posts, so that a member on a slow link can still win a place. */
export const LOG_RATE_DIVISOR = 4;
export const TURN_MS = 2000;
/** A member is heavy after this many appends or turns at once, and earns one back in this time. */
export const LIGHT_BURST = 8;
export const LIGHT_EVERY_MS = 6000;
export const MAX_RATE_KEYS = 100_000;

export const MAX_STREAMS_PER_INBOX = 4;
export const STREAM_LIFE_MS = DAY_MS;
export const STREAM_STALL_MS = 60_000;
/** How many items of one writer, or entries of one group, are sent before the next has a turn. */
export const PAGE = 4;

export const MAX_HEADER_BYTES = 8192;
/** All the request bodies that are still arriving. */
export const MAX_ARRIVING_BYTES = 128 * 1024 * 1024;
export const HEADERS_MS = 10_000;
export const REQUEST_MS = 30_000;
export const KEEP_ALIVE_MS = 30_000;
export const SHUTDOWN_MS = 10_000;

export const MAX_PENDING_QUERIES = 4096;
export const MAX_BATCH = 256;
export const DATABASE_WAIT_MS = 5000;
export const DATABASE_CONNECTIONS = 10;
/** More than SQLite's log can hold: 4 MB between checkpoints, and a batch of the largest items. */
export const RESERVE_BYTES = 24 * 1024 * 1024;
export const RESERVE_RETRY_MS = 5000;
/** With less room than this, the relay is full. It is also what small rows may then still take. */
export const MIN_ROOM_BYTES = 256 * 1024;
/** How long PostgreSQL counts as full after it said so. */
export const FULL_MS = 60_000;
export const SWEEP_EVERY_MS = HOUR_MS;
export const SWEEP_BATCH = 200;
export const ERROR_REPORT_MS = 60_000;
