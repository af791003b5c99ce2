/** What the daemon and `pond service friends` may call on each other. */
import type { FriendsClient } from "./client.ts";

export const SERVICE_PROTOCOL = 3;

/** The client's methods that the daemon calls as they are. */
export const FORWARDED = [
  "events",
  "acknowledge",
  "setName",
  "connect",
  "retry",
  "invite",
  "cancelInvites",
  "preview",
  "join",
  "accept",
  "decline",
  "remove",
  "block",
  "unblock",
  "createGroup",
  "addMember",
  "removeMember",
  "editGroup",
  "post",
  "unsentPost",
  "withdraw",
  "leaveGroup",
  "forgetGroup",
] as const;

export type ClientView = Pick<
  FriendsClient,
  "id" | "name" | "connection" | "friends" | "blocked" | "groups"
>;

type ForwardedName = (typeof FORWARDED)[number];

/** Each takes the list of its arguments. */
type Forwarded = {
  [Name in ForwardedName]: (
    args: Parameters<FriendsClient[Name]>,
  ) => ReturnType<FriendsClient[Name]>;
};

export interface ServiceMethods extends Forwarded {
  /** Comes first. `record` is what `save` last stored. */
  open(details: { path: string; record?: string }): Promise<void>;
  view(args: []): ClientView;
}

export interface DaemonMethods {
  /** Seals the client's record, which is all of the sealed store that the service can reach. */
  save(record: string): Promise<void>;
  /** The view or the events may have changed. */
  changed(args: null): void;
}
