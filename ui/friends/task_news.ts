/** Tells the user of notes, and of new tasks to take. A group has one notification at most. */
import { effect, signal, untracked } from "@preact/signals";
import type { TaskView } from "../../lib/features/friends/api.ts";
import { onHost, post } from "../link/host.ts";
import { windowFocused } from "../model/appearance.ts";
import { page } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { oneLine } from "../model/words.ts";
import { findGroup, friends, nameIn } from "./model.ts";
import { findTask, isToTake, keyOf, showInbox, shownGroup, tasks } from "./tasks.ts";

const announced = signal<readonly TaskView[]>([]);

export function followTaskNews(): void {
  let known: Set<string> | null = null;
  effect(() => {
    const now = tasks.value;
    untracked(() => {
      for (const task of now ?? []) if (known && !known.has(keyOf(task))) announce(task);
    });
    known = now && new Set(now.map(keyOf));
  });

  effect(() => {
    const stale = announced.value.filter((task) => !isNews(findTask(task)));
    if (stale.length === 0) return;
    for (const task of stale) post({ type: "withdraw", key: keyOf(task) });
    announced.value = announced.value.filter((task) => !stale.includes(task));
  });

  onHost("notification-clicked", ({ key }) => {
    const task = announced.value.find((task) => keyOf(task) === key);
    if (task) showInbox(task.group, task.number);
  });
}

const NOTE_KEY = "friends note";

/** The newest note has a notification, until it is dismissed. */
export function followNotes(): void {
  let known: Set<string> | null = null;
  effect(() => {
    const { notes } = friends.value;
    untracked(() => {
      const isSeen = windowFocused.value && page.value.kind === "inbox";
      const isNew = known && notes.length > 0 && !known.has(notes[0].id);
      if (known?.size && notes.length === 0) post({ type: "withdraw", key: NOTE_KEY });
      if (!isNew || isSeen || !state.value.preferences.notifications) return;
      const notification = { key: NOTE_KEY, title: "Friends", body: oneLine(notes[0].text) };
      post({ type: "notify", notification });
    });
    known = new Set(notes.map(({ id }) => id));
  });
  onHost("notification-clicked", ({ key }) => {
    const task = friends.value.notes[0]?.task;
    if (key === NOTE_KEY) showInbox(task?.group, task?.number);
  });
}

function isNews(task?: TaskView): boolean {
  if (!task || !isToTake(task) || task.mode !== "ask") return false;
  return !(windowFocused.value && page.value.kind === "inbox" &&
    shownGroup.value?.id === task.group);
}

function announce(task: TaskView): void {
  const group = findGroup(task.group);
  if (!group || !isNews(task) || !state.value.preferences.notifications) return;
  if (announced.value.some((other) => other.group === group.id)) return;
  announced.value = [...announced.value, task];
  const notification = {
    key: keyOf(task),
    title: `A task to take in ${oneLine(group.name)}`,
    body: `${nameIn(group, task.author)}: ${oneLine(task.title)}`,
  };
  post({ type: "notify", notification });
}
