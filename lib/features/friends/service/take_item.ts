import { type Card, Letter, Receipt } from "../../../protocol/wire/bodies.ts";
import { type Bytes, unlessInvalid, WireError } from "../../../protocol/wire/bytes.ts";
import { inviteToken } from "../../../protocol/wire/invite.ts";
import { type OpenedItem, openItem } from "../../../protocol/wire/item.ts";
import { fromJson } from "../../../protocol/wire/json.ts";
import { type Identity, writerOf } from "../../../protocol/wire/suite.ts";
import { type Change, spanOf } from "./change.ts";
import { dropFriends, takeAccept, takeJoin } from "./friendships.ts";
import { takeWelcome } from "./groups.ts";
import { takeHeads } from "./heads.ts";
import { ANSWER_MS } from "./limits.ts";
import type { Friend } from "./state.ts";

/** What an item asks of the outbox named `queue`, once the change is saved. */
export interface Reply {
  queue: string;
  /** `confirm` and `ask-again` send a receipt; `rewind` posts again what has none. */
  action: "confirm" | "ask-again" | "rewind" | "confirmed";
}

interface Me {
  identity: Identity;
  card: Card;
}

/** Acts on one item from the inbox. `writer` is the relay's word, and only picks what to check. */
export async function takeItem(
  change: Change,
  me: Me,
  writer: string,
  sealed: Bytes,
): Promise<Reply | undefined> {
  const { friends, invites } = change.state;
  const friend = friends.find((each) => each.writer === writer);
  try {
    if (friend) {
      const item = await openItem(me.identity, friend.pairing, sealed);
      if (item.sender !== friend.card.id || item.kind === "join") {
        throw new WireError("The item is not this friend's.");
      }
      const action = item.kind === "receipt"
        ? takeReceipt(change, friend, item)
        : await takeLetter(change, me, friend, item);
      return action && { queue: friend.queue, action };
    }
    // Any other writer is one that we revoked while its item was on the way.
    const invite = invites.find(({ secret }) => writerOf(inviteToken(secret)) === writer);
    if (invite && invite.expires + ANSWER_MS > change.now) {
      await takeJoin(change, me, invite, sealed);
    }
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    change.report("forged", friend && { friend: friend.card.id });
  }
}

function takeReceipt(change: Change, friend: Friend, item: OpenedItem) {
  const { resend } = fromJson(Receipt, item.body);
  const { first, next } = spanOf(change.state, friend.queue);
  if (item.sequence >= next) throw new WireError("The receipt is for a letter never sent.");
  if (item.sequence < first - 1) return;
  change.drop(friend.queue, item.sequence);
  return resend ? "rewind" : "confirmed";
}

async function takeLetter(change: Change, me: Me, friend: Friend, item: OpenedItem) {
  const from = friend.card.id;
  if (item.sequence <= friend.received) return "confirm";
  if (item.sequence > friend.received + 1) {
    change.report("gap", { friend: from });
    return "ask-again";
  }
  friend.received = item.sequence;
  const letter = await unlessInvalid(() => fromJson(Letter, item.body));
  const isAnswer = letter?.type === "accept" || letter?.type === "decline";
  if (!letter || isAnswer !== (friend.stage === "joining")) {
    change.report("unusable", { friend: from });
  } else if (letter.type === "accept") {
    takeAccept(change, me.identity.id, friend, letter.token);
  } else if (letter.type === "decline") {
    dropFriends(change, (each) => each === friend);
    if (!friend.crossed) change.emit({ type: "friend-declined", name: friend.card.name });
  } else if (letter.type === "lost") {
    change.report("lost", { friend: from });
  } else if (letter.type === "welcome") {
    takeWelcome(change, me.card, friend.card, letter);
  } else {
    takeHeads(change, friend, letter.heads);
  }
  return "confirm";
}
