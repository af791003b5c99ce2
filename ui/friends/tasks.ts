/** Every group's tasks, and which of them the Inbox shows. */
import { batch, computed, effect, signal } from "@preact/signals";
import { systemClock } from "../../lib/base/async/clock.ts";
import { Coalesced } from "../../lib/base/async/coalesced.ts";
import type { Group, Task, TaskView } from "../../lib/features/friends/api.ts";
import { call, sentence } from "../link/daemon.ts";
import { show } from "../model/navigation.ts";
import { findGroup, friends, isMe } from "./model.ts";

export { taskKey as keyOf } from "../../lib/features/friends/news_keys.ts";

const REST_MS = 200;

type TaskName = Pick<Task, "group" | "number">;

/** Newest first. Null while Friends is off, and until they have been read. */
export const tasks = signal<readonly TaskView[] | null>(null);
export const tasksFailure = signal<string | null>(null);

const picked = signal<{ group: string; number?: number } | null>(null);

export const shownGroup = computed((): Group | undefined =>
  findGroup(picked.value?.group ?? null) ?? friends.value.groups[0]
);

export const shownTask = computed(() => {
  const { group, number } = picked.value ?? {};
  return group && number && shownGroup.value?.id === group
    ? findTask({ group, number })
    : undefined;
});

export function findTask({ group, number }: TaskName): TaskView | undefined {
  return tasks.value?.find((task) => task.number === number && task.group === group);
}

export function isToTake({ group, status, author, mode, waiting }: TaskView): boolean {
  const isFree = !waiting && !findGroup(group)?.leaving;
  return status === "open" && !isMe(author) && mode !== "off" && isFree;
}

export function pick(group: string, number?: number): void {
  picked.value = { group, number };
}

export function showInbox(group?: string, number?: number): void {
  batch(() => {
    if (group) pick(group, number);
    show({ kind: "inbox" });
  });
}

const revision = computed(() => friends.value.me ? friends.value.revision : null);

/** However fast a group's log grows, one request is under way at most. */
const reads = new Coalesced(async () => {
  try {
    const list = revision.peek() === null ? null : await call("tasks.list", {});
    batch(() => {
      tasks.value = revision.peek() === null ? null : list;
      tasksFailure.value = null;
    });
  } catch (error) {
    tasksFailure.value = sentence(error);
  }
}, { clock: systemClock, restMs: REST_MS });

export function readTasks(): void {
  reads.request();
}

export function followTasks(): void {
  effect(() => {
    revision.value;
    readTasks();
  });
}
