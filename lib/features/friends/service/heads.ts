/** Friends compare where their groups' logs end, which shows a relay that keeps two histories. */
import type { Head } from "../../../protocol/wire/bodies.ts";
import { toJson } from "../../../protocol/wire/json.ts";
import { hash, type Identity } from "../../../protocol/wire/suite.ts";
import { type Change, lengthOf, spanOf } from "./change.ts";
import { queueLetter } from "./friendships.ts";
import type { Remembered } from "./groups.ts";
import { HEADS_MS, MAX_OUTBOX } from "./limits.ts";
import { type Friend, type Group, historyOf, isMember, type State } from "./state.ts";

export async function sendHeads(change: Change, me: Identity): Promise<void> {
  const { state, now } = change;
  for (const friend of state.friends) {
    if (friend.stage !== "friend" || lengthOf(state, friend.queue) >= MAX_OUTBOX / 2) continue;
    if (friend.headsSent && Math.abs(now - friend.headsSent.at) < HEADS_MS) continue;
    const heads = shared(state, friend).map(({ id, position, hash }) => ({
      group: id,
      position,
      hash,
    }));
    const digest = hash("heads", toJson(heads));
    if (heads.length === 0 || digest === friend.headsSent?.digest) continue;
    friend.headsSent = { digest, at: now };
    await queueLetter(change, me, friend, { type: "heads", heads });
  }
}

export function takeHeads(change: Change, friend: Friend, heads: Head[]): void {
  for (const group of shared(change.state, friend)) {
    const head = heads.find((each) => each.group === group.id);
    if (!head) continue;
    // Only the one who is ahead can compare, so they need ours even if it has not changed.
    if (head.position > group.position && friend.headsSent) friend.headsSent.digest = "";
    const { first, next } = spanOf(change.state, historyOf(group));
    if (head.position < first || head.position >= next) continue;
    // A hole counts too: what was authentic for them was not for us.
    if (change.read<Remembered>(historyOf(group), head.position)?.hash !== head.hash) {
      change.report("fork", { group: group.queue, friend: friend.card.id });
    }
  }
}

function shared({ groups }: State, friend: Friend): Group[] {
  return groups.filter(({ roster, position, key }) =>
    key && position > 0 && isMember(roster, friend.card.id)
  );
}
