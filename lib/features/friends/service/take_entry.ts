import { Leave, Post, Rekey, RosterChange } from "../../../protocol/wire/bodies.ts";
import { type Bytes, unlessInvalid, WireError } from "../../../protocol/wire/bytes.ts";
import { type Entry, openEntry, openStanza } from "../../../protocol/wire/entry.ts";
import { fromJson } from "../../../protocol/wire/json.ts";
import { commitmentOf, type Identity } from "../../../protocol/wire/suite.ts";
import { type Change, spanOf } from "./change.ts";
import { queueLetter } from "./friendships.ts";
import { afterLeave, announceRoster, dropGroup, hasCard } from "./groups.ts";
import { dropPost } from "./outbox.ts";
import { friendOf, type Group, historyOf, isMember } from "./state.ts";

/**
 * Acts on an entry that continues the group's chain, and resolves to its author. Throws `WireError`,
 * having changed nothing, unless a member signed it and may do what it does.
 */
export async function takeEntry(
  change: Change,
  me: Identity,
  group: Group,
  entry: Entry,
): Promise<string> {
  const { admin } = group.roster;
  const opened = entry.kind === "roster" ? await openStanza(entry, me, admin) : { key: group.key };
  if (opened === "removed") {
    dropGroup(change, group, "removed");
    return admin;
  }
  const { key } = opened;
  if (!key) throw new WireError("This member has no key.");
  const { author, body } = await openEntry(entry, key);
  const allowed = { post: !group.stale, roster: author === admin, leave: true, rekey: group.stale };
  if (!allowed[entry.kind] || !isMember(group.roster, author)) {
    throw new WireError("The author may not do this.");
  }
  const take = { post: takePost, roster: takeRoster, leave: takeLeave, rekey: takeRekey };
  await take[entry.kind](change, me, group, { ...entry, key, author, body });
  return author;
}

type Opened = Entry & { key: string; author: string; body: Bytes };

async function takePost(
  change: Change,
  me: Identity,
  group: Group,
  { author, body, position }: Opened,
): Promise<void> {
  const post = await unlessInvalid(() => fromJson(Post, body));
  if (!post) return change.report("unusable", { group: group.queue });
  const { first } = spanOf(change.state, group.queue);
  if (author === me.id && change.read<Post>(group.queue, first)?.id === post.id) {
    dropPost(change, group, first);
  }
  change.emit({ type: "post", group: group.queue, position, author, ...post });
}

async function takeRoster(
  change: Change,
  me: Identity,
  group: Group,
  { body, key, position, hash }: Opened,
): Promise<void> {
  const { id, roster } = fromJson(RosterChange, body);
  if (roster.admin !== group.roster.admin || !hasCard(roster, me)) {
    throw new WireError("The roster names another admin, or not this member.");
  }
  // What was posted while we had no key left holes, which would look like a fork to a friend.
  if (!group.key) change.drop(historyOf(group), group.position);
  Object.assign(group, { roster, key, stale: false });
  if (position === 1) change.emit({ type: "group-joined", group: group.queue });
  else announceRoster(change, group, position);
  if (roster.admin !== me.id || group.edits[0]?.id !== id) return;
  const { add } = group.edits.shift()!;
  const friend = add && friendOf(change.state, add.id);
  if (!friend) return;
  const welcome = { group: group.id, token: group.token, key, position, hash, roster };
  await queueLetter(change, me, friend, { type: "welcome", ...welcome });
}

function takeLeave(change: Change, me: Identity, group: Group, entry: Opened): void {
  const { author, body, position } = entry;
  fromJson(Leave, body);
  if (author === me.id) return dropGroup(change, group, "left");
  group.roster = afterLeave(group.roster, author)!;
  group.stale = true;
  announceRoster(change, group, position);
}

/** It is sealed under the old key, so all agree that it happened, whatever their own stanza holds. */
async function takeRekey(change: Change, me: Identity, group: Group, entry: Opened): Promise<void> {
  const { commitment } = fromJson(Rekey, entry.body);
  const stanza = await unlessInvalid(() => openStanza(entry, me, group.roster.admin));
  const good = typeof stanza === "object" && commitmentOf(stanza.key) === commitment;
  Object.assign(group, { key: good ? stanza.key : undefined, stale: false });
  if (!good) {
    change.emit({ type: "problem", problem: "gap", group: group.queue, friend: entry.author });
  }
}
