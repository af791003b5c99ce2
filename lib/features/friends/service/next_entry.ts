/** Chooses and seals the next entry that this Pond owes a group. */
import type { Post, Roster } from "../../../protocol/wire/bodies.ts";
import { toBase64 } from "../../../protocol/wire/bytes.ts";
import { type EntryDraft, sealEntry } from "../../../protocol/wire/entry.ts";
import { ID_BYTES, toJson } from "../../../protocol/wire/json.ts";
import type { Access, AppendRequest } from "../../../protocol/wire/requests.ts";
import { commitmentOf, type Identity, memberOf, randomText } from "../../../protocol/wire/suite.ts";
import { afterLeave, applyEdit } from "./groups.ts";
import { type Group, isMember, type RosterEdit } from "./state.ts";

type Choice = Omit<EntryDraft, "group" | "position" | "previous"> & { access?: Access };

export function accessFor(token: string, { admin, members }: Roster): Access {
  return { admin: memberOf(token, admin), writers: members.map(({ id }) => memberOf(token, id)) };
}

/** `post` is the first in the outbox. Resolves to undefined when nothing is owed. */
export async function nextEntry(
  me: Identity,
  group: Group,
  tip: { position: number; hash: string },
  post?: Post,
): Promise<AppendRequest | undefined> {
  const choice = choose(me.id, group, post);
  if (!choice) return;
  const place = { group: group.id, position: tip.position + 1, previous: tip.hash };
  return { entry: toBase64(await sealEntry(me, { ...choice, ...place })), access: choice.access };
}

/** Changes of members and key go before posts, so that no backlog can delay a removal. */
function choose(me: string, group: Group, post?: Post): Choice | undefined {
  const { roster, key, edits, token } = group;
  const isAdmin = roster.admin === me;
  if (edits.length > 0) return rosterEntry(group, edits[0]);
  if (!key) return isAdmin ? rosterEntry(group, { id: randomText(ID_BYTES) }) : undefined;
  if (group.leaving && !post) {
    const rest = isAdmin ? afterLeave(roster, me) : undefined;
    return { kind: "leave", key, body: toJson({}), access: rest && accessFor(token, rest) };
  }
  if (!group.stale) return post && { kind: "post", key, body: toJson(post) };
  const handover = { key: randomText(), to: roster.members };
  return { kind: "rekey", key, handover, body: toJson({ commitment: commitmentOf(handover.key) }) };
}

function rosterEntry({ roster: before, token }: Group, edit: RosterEdit): Choice {
  const [roster, key] = [applyEdit(before, edit), randomText()];
  return {
    kind: "roster",
    key,
    body: toJson({ id: edit.id, roster }),
    handover: { key, to: roster.members },
    removed: before.members.filter(({ id }) => !isMember(roster, id)),
    access: accessFor(token, roster),
  };
}
