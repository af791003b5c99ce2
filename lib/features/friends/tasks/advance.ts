import type { Task } from "../api.ts";
import type { TaskPost } from "./posts.ts";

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
      return task.status === "open" ? { status: "taken", taker: author } : null;
    case "give-back":
      return isAtWork ? { status: "open", taker: null, progress: null, result: null } : null;
    case "cancel":
      return task.author === author && isUnfinished(task) ? { status: "cancelled" } : null;
    case "progress":
      return isAtWork ? { progress: post.text } : null;
    case "finish":
      return isAtWork ? { status: "done", summary: post.summary } : null;
    case "result":
      return isTakers && task.status !== "cancelled" ? { result: post.pushed } : null;
    default:
      return null;
  }
}
