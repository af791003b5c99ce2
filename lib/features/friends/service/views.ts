/** The state as the app may see it: no key, token or secret. */
import { EVENTS, lengthOf, spanOf } from "./change.ts";
import type { Journal } from "./journal.ts";
import { EVENT_PAGE } from "./limits.ts";
import type { Link } from "./link.ts";
import { unsentPosts } from "./outbox.ts";
import { friendOf, isBlocked, type State } from "./state.ts";
import type { FriendInfo, FriendsEvent, GroupInfo, Happening } from "./types.ts";

export function friendInfos(state: State, link?: Link): FriendInfo[] {
  return state.friends.flatMap((friend) =>
    friend.crossed || friend.stage === "declined" ? [] : {
      id: friend.card.id,
      name: friend.card.name,
      stage: friend.stage,
      safetyCode: friend.safetyCode,
      unconfirmed: lengthOf(state, friend.queue),
      untold: friend.stage === "friend" && friend.received === 0 &&
        spanOf(state, friend.queue).first === 1,
      refused: link?.isRefused(friend) ?? false,
    }
  );
}

export function groupInfos(state: State, link?: Link): GroupInfo[] {
  return state.groups.map((group) => ({
    id: group.queue,
    name: group.roster.name,
    settings: group.roster.settings,
    admin: group.roster.admin,
    members: group.roster.members.map(({ id, name }) => {
      const friend = friendOf(state, id);
      return {
        id,
        name: friend?.card.name ?? name,
        friend: !!friend,
        blocked: isBlocked(state, id),
      };
    }),
    status: group.key ? link?.tipOf(group)?.status ?? "syncing" : "locked",
    unsent: unsentPosts(state, group).length + group.edits.length + Number(group.leaving),
    posts: unsentPosts(state, group),
    edits: group.edits.map(({ add, ...edit }) => ({
      ...edit,
      add: add && { id: add.id, name: add.name },
    })),
    leaving: group.leaving,
  }));
}

export function eventsAfter({ state, read }: Journal, after: number): FriendsEvent[] {
  const { first, next } = spanOf(state, EVENTS);
  const start = Math.max(first, after + 1);
  return Array.from({ length: Math.min(EVENT_PAGE, next - start) }, (_, index) => {
    const happening = read<Happening>(EVENTS, start + index);
    return { ...happening ?? { type: "problem", problem: "lost" }, number: start + index };
  });
}
