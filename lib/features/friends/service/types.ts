/** What the client shows to the app. People are named by id, their public signing key. */
import type { Post } from "../../../protocol/wire/bodies.ts";

/** The daemon's sealed store. `set` is atomic, and durable when it resolves. */
export interface Secrets {
  get(name: string): string | undefined;
  set(name: string, value: string): Promise<void>;
}

/** A request that cannot be done. The message is for the owner, and holds no text from outside. */
export class FriendsError extends Error {
  override name = "FriendsError";
}

export interface Person {
  id: string;
  name: string;
}

export interface FriendInfo extends Person {
  /** `joining`: we used their link and wait. `asking`: they used ours and wait for `accept`. */
  stage: "joining" | "asking" | "friend";
  safetyCode: string;
  /** Letters that they have not yet confirmed. */
  unconfirmed: number;
  /** We added them, and they have not yet confirmed hearing of it. */
  untold: boolean;
  /** The relay refuses our token, as it does once they have removed us. */
  refused: boolean;
}

export interface InvitePreview extends Person {
  safetyCode: string;
  /** Where the inviter is. The client never connects to it by itself. */
  relay: string;
  expires: number;
}

/** Only a `ready` group sends. In every other state its posts wait in the outbox. */
export type GroupStatus =
  | "syncing"
  | "ready"
  | "gap"
  | "fork"
  | "rollback"
  | "denied"
  /** A member changed the key and left us out. Any edit by the admin brings us back. */
  | "locked";

export interface GroupInfo {
  /** This Pond's own name for this membership. Nobody else can choose it or make it recur. */
  id: string;
  name: string;
  settings: string;
  admin: string;
  /** A friend has the name that we know them by; the others' names are the admin's word. */
  members: (Person & { friend: boolean; blocked: boolean })[];
  status: GroupStatus;
  /** Our posts and changes that are not yet in the log. */
  unsent: number;
  /** The outbox's numbers of those posts, oldest first. */
  posts: number[];
  /** Those changes, oldest first. One with only an `id` starts the group. */
  edits: { id: string; add?: Person; remove?: string; settings?: string }[];
  leaving: boolean;
}

/** A post by its number in the outbox, a change by its id, or the wish to leave. */
export type Unsent = { post: number } | { edit: string } | "leave";

export type Connection =
  | { state: "off" | "connecting" | "online" }
  | { state: "offline"; reason: string };

export type Problem =
  /** Something is missing between what arrived and what came before. */
  | "gap"
  /** The relay, or the named friend, has another history of the group. */
  | "fork"
  | "replay"
  /** The relay has lost the end of the group's log. */
  | "rollback"
  /** Something arrived that does not open or is not signed by someone who may send it. */
  | "forged"
  /** An authentic item that this Pond cannot read or will not act on. */
  | "unusable"
  /** Something is gone from our database or a friend's, or may not have been sent. */
  | "lost";

/**
 * `time` is by the sender's clock. After a `gap`, `fork` or `lost`, what the app knows of that group
 * (or of every group, if none is named) may lack a take or a cancel, and must not start anything.
 */
export type Happening =
  | { type: "friend-asking" | "friend-added"; friend: string }
  | { type: "friend-declined"; name: string }
  | { type: "group-joined"; group: string }
  /** An earlier Pond may have left one unread with no `roster`, or no `name`. */
  | {
    type: "group-changed";
    group: string;
    roster?: { position: number; members: string[]; settings: string };
  }
  | { type: "group-left"; group: string; name?: string; reason: "left" | "removed" }
  /** Every member gets the same posts in the same order, their own included. */
  | ({ type: "post"; group: string; position: number; author: string } & Post)
  | { type: "problem"; problem: Problem; friend?: string; group?: string };

/** `number` rises by one for ever. An app that saves it with each effect acts exactly once. */
export type FriendsEvent = Happening & { number: number };
