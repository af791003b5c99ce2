/** Limits that every Pond and relay must agree on. docs/protocol.md lists them. */

import { HOUR_MS } from "../../base/async/clock.ts";

/** Every item and entry has exactly one of these lengths. */
export const BUCKETS: readonly number[] = [512, 1024, 4096, 16_384, 65_536];
export const MAX_ITEM_BYTES = 65_536;
/** The longest JSON request or stream event: one item in base64, and its group's writers. */
export const MAX_FRAME_BYTES = 96 * 1024;
export const MAX_TEXT_BYTES = 60_000;
export const MAX_SETTINGS_BYTES = 4096;
export const MAX_NAME_LENGTH = 64;
export const MAX_NAME_BYTES = 128;
export const MAX_ADDRESS_LENGTH = 255;
export const MAX_LINK_LENGTH = 4096;
export const MAX_SECRET_LENGTH = 256;

export const MAX_FRIENDS = 32;
export const MAX_INVITES = 16;
export const MAX_WRITERS = MAX_FRIENDS + MAX_INVITES;
export const MAX_GROUPS = 32;
export const MAX_MEMBERS = 32;
export const MAX_ACK_ITEMS = 256;

export const INVITE_MS = 48 * HOUR_MS;
export const PROOF_WINDOW_MS = 5 * 60_000;
export const PING_MS = 25_000;
