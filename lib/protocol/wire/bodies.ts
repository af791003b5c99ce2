/** What is inside items and entries. Unknown fields are ignored, so later Ponds can add some. */
import * as z from "zod";
import { toUtf8 } from "./bytes.ts";
import { Count, distinct, Id, Key, toJson } from "./json.ts";
import {
  MAX_GROUPS,
  MAX_MEMBERS,
  MAX_NAME_BYTES,
  MAX_NAME_LENGTH,
  MAX_SETTINGS_BYTES,
  MAX_TEXT_BYTES,
} from "./limits.ts";

/** Control, direction and invisible characters, except the joiners that scripts and emoji need. */
const HIDDEN = /(?!\u200c|\u200d|\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{DI}]/u;
const VISIBLE = /[\p{L}\p{N}\p{P}\p{S}]/u;

export const Name = z.string().refine((name) =>
  [...name].length <= MAX_NAME_LENGTH && toUtf8(name).length <= MAX_NAME_BYTES &&
  name === name.trim() && VISIBLE.test(name) && !HIDDEN.test(name)
);
export const GroupName = Name.refine((name) => !name.includes("/"));
export const Settings = z.string().refine((text) => toJson(text).length <= MAX_SETTINGS_BYTES);

export const Card = z.object({ id: Key, sealKey: Key, name: Name });
export type Card = z.infer<typeof Card>;

/** What the app posts to a group. The protocol gives neither field a meaning. */
export const Message = z.object({
  kind: z.string().regex(/^[a-z][a-z0-9.-]{0,31}$/),
  text: z.string().refine((text) => toJson(text).length <= MAX_TEXT_BYTES),
});
export type Message = z.infer<typeof Message>;

export const Roster = z.object({
  name: GroupName,
  settings: Settings,
  admin: Key,
  members: z.array(Card).max(MAX_MEMBERS),
}).refine(({ admin, members }) =>
  members.some(({ id }) => id === admin) && distinct(members.map(({ id }) => id))
);
export type Roster = z.infer<typeof Roster>;

const Head = z.object({ group: Id, position: Count.min(1), hash: Key });
export type Head = z.infer<typeof Head>;

const Welcome = Head.extend({ type: z.literal("welcome"), token: Key, key: Key, roster: Roster });
export type Welcome = z.infer<typeof Welcome>;

export const Join = z.object({ card: Card, token: Key });
export const Receipt = z.object({ resend: z.boolean() });
export const Letter = z.discriminatedUnion("type", [
  z.object({ type: z.literal("accept"), token: Key }),
  z.object({ type: z.literal("decline") }),
  z.object({ type: z.literal("lost") }),
  Welcome,
  z.object({ type: z.literal("heads"), heads: z.array(Head).max(MAX_GROUPS) }),
]);
export type Letter = z.infer<typeof Letter>;

export const Post = Message.extend({ id: Id, time: Count });
export type Post = z.infer<typeof Post>;
export const RosterChange = z.object({ id: Id, roster: Roster });
export const Rekey = z.object({ commitment: Key });
export const Leave = z.object({});
