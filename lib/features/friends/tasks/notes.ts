/** What the owner is told of what happened in a group. A note holds no text of a task. */
import type { FriendsEvent } from "../service/types.ts";
import type { Outcome } from "./book.ts";
import { type KnownGroup, nameIn } from "./group.ts";
import type { TaskPost } from "./posts.ts";

const KEPT = "Your agent stays yours, and reports no more.";

export function noteOnEvent(event: FriendsEvent): string | null {
  if (event.type === "friend-declined") {
    return `${event.name} did not add you. Ask them for a new invite link.`;
  }
  return event.type === "group-left" && event.reason === "removed"
    ? `You were removed from ${event.name ?? "a group"}. Your agents stay yours.`
    : null;
}

export function noteOnOutcome(outcome: Outcome, group: KnownGroup, me: string): string | null {
  const { event, post, before, after } = outcome;
  const author = event.type === "post" ? event.author : null;
  if (author === me) return after ? null : noteOnVain(outcome, group);
  if (!before || !after || before.status === after.status) return null;
  const isBlocked = (id: string | null) => group.members.some((m) => m.id === id && m.blocked);
  if (isBlocked(author) || isBlocked(before.author)) return null;
  const task = `task ${after.number} in ${group.name}`;
  const name = nameIn(group, author ?? "");

  if (before.taker === me) {
    if (after.status === "open") return `${name} took back ${task}. ${KEPT}`;
    return post
      ? `${name} cancelled ${task}, which you had taken. ${KEPT}`
      : `The poster of ${task} is no longer a member, so it is cancelled. ${KEPT}`;
  }
  if (after.author !== me || before.status !== "taken") return null;
  if (after.status === "done") return `${name} finished your ${task}.`;
  return post
    ? `${name} gave back your ${task}.`
    : `The taker of your ${task} is no longer a member, so it is open again.`;
}

/** For a post of the owner's that reached the group too late to count. */
function noteOnVain({ post }: Outcome, { name }: KnownGroup): string | null {
  switch (post?.kind) {
    case "task":
      return `A task was not posted to ${name}, since you have too many unfinished ones there.`;
    case "cancel":
      return `Task ${post.task} in ${name} was not cancelled, since it had ended by then.`;
    case "finish":
      return `Task ${post.task} in ${name} was not finished, since it had been cancelled or taken back by then.`;
    default:
      return null;
  }
}

/** For the feed of the task's agent, once the group has a report of the owner's. */
export function toldTheGroup({ post, after }: Outcome): string | null {
  if (!after) return null;
  if (post?.kind === "progress") return `Told the group: ${post.text}`;
  if (post?.kind === "finish") return `Told the group that the task is finished: ${post.summary}`;
  return post?.kind === "result"
    ? `Told the group that its work is on ${post.pushed.branch}.`
    : null;
}

/** For the feed, so that a summary that the owner typed is not lost. An agent's is there already. */
export function unsentSummary(post: TaskPost | null | undefined): string | null {
  return post?.kind === "finish" && !post.byAgent && post.summary
    ? `Task ${post.task} was not finished with your summary: ${post.summary}`
    : null;
}
