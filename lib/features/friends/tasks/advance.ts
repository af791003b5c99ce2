import type { Task } from "../api.ts";
import type { TaskPost } from "./posts.ts";

const REOPENED = {
  status: "open",
  taker: null,
  progress: null,
  summary: null,
  result: null,
} as const;

export function isUnfinished({ status }: Task): boolean {
  return status === "open" || status === "taken";
}

/**
 * What a post changes in its task, or null if its author may not do that now. Every member applies
 * the same posts in the same order, so they agree on who took it.
 */
export function advance(task: Task, post: TaskPost, author: string): Partial<Task> | null {
  const isTakers = task.taker === author;
  const isAtWork = isTakers && task.status === "taken";
  switch (post.kind) {
    case "take":
      return task.status === "open" && !task.barred.includes(author)
        ? { status: "taken", taker: author }
        : null;
    case "give-back":
      return isAtWork ? REOPENED : null;
    case "cancel":
      return task.author === author && isUnfinished(task) ? { status: "cancelled" } : null;
    case "progress":
      return isAtWork ? { progress: post.text } : null;
    case "finish":
      return isAtWork ? { status: "done", summary: post.summary } : null;
    case "result":
      return isTakers && task.status !== "cancelled" ? { result: post.pushed } : null;
    case "bar": {
      if (task.author !== author || task.status === "cancelled") return null;
      const barred = post.members;
      return barred.includes(task.taker ?? "") ? { ...REOPENED, barred } : { barred };
    }
    default:
      return null;
  }
}

/** What becomes of a task once the group has just these members, or null if nothing does. */
export function withMembers(task: Task, members: string[]): Partial<Task> | null {
  if (!isUnfinished(task)) return null;
  if (!members.includes(task.author)) return { status: "cancelled" };
  return task.taker && !members.includes(task.taker) ? REOPENED : null;
}
