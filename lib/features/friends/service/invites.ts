/** Making and using invite links, the two things that need the relay at once. */
import { fromBase64 } from "../../../protocol/wire/bytes.ts";
import {
  decodeInvite,
  encodeInvite,
  type Invite,
  pairingOf,
  safetyCode,
} from "../../../protocol/wire/invite.ts";
import { isRefusal, Refusal } from "../../../protocol/wire/requests.ts";
import { addInvite, addPending, checkInvite, expire, joining } from "./friendships.ts";
import { forOwner } from "./input.ts";
import type { Journal } from "./journal.ts";
import type { Link } from "./link.ts";
import { FriendsError, type InvitePreview } from "./types.ts";

/** Resolves once the relay has the link's token, so a link that is shown works. */
export async function createInvite(journal: Journal, link: Link): Promise<string> {
  const { card, identity } = journal;
  const invite = await journal.change(addInvite);
  try {
    await link.register();
  } catch (error) {
    await journal.change(({ state }) => {
      state.invites = state.invites.filter(({ secret }) => secret !== invite.secret);
    });
    throw forOwner(error);
  }
  return await encodeInvite(identity, { ...invite, card, relay: link.api.address });
}

export async function previewInvite(journal: Journal, text: string): Promise<InvitePreview> {
  const { card, secret, relay, expires } = await usableInvite(journal, text);
  const code = safetyCode(pairingOf(secret), card, journal.card);
  return { id: card.id, name: card.name, safetyCode: code, relay, expires };
}

export async function useInvite(journal: Journal, link: Link, text: string): Promise<boolean> {
  const invite = await usableInvite(journal, text);
  const friend = await joining(journal.identity, journal.card, invite, journal.clock.now());
  try {
    await link.register();
  } catch (error) {
    throw forOwner(error);
  }
  let isSent = false;
  try {
    await link.api.post(friend.card.id, friend.token, fromBase64(friend.join));
    isSent = true;
  } catch (error) {
    if (isRefusal(error, "denied", "used")) {
      throw new FriendsError(
        error.code === "used" || invite.relay === link.api.address
          ? "This invite was already used, was cancelled or has expired. Ask for a new one."
          : "This invite was already used, or is for another relay than the one you have set.",
      );
    }
    // With no clear answer the join may have arrived, so it is kept and posted again.
    if (error instanceof Refusal && error.code !== "busy") throw forOwner(error);
  }
  await journal.change((change) => {
    expire(change);
    checkInvite(change.state, journal.card, invite, change.now);
    addPending(change, friend);
  });
  return isSent;
}

async function usableInvite(journal: Journal, text: string): Promise<Invite> {
  const invite = await decodeInvite(text).catch((error) => Promise.reject(forOwner(error)));
  checkInvite(journal.state, journal.card, invite, journal.clock.now());
  return invite;
}
