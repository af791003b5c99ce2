/** Friends as the window sees it: people, groups, and the dialogs about them. */
import { batch, computed, signal } from "@preact/signals";
import type { Group, TakeScope, Task } from "../../lib/features/friends/api.ts";
import type { FriendInfo } from "../../lib/features/friends/service/types.ts";
import { overlay } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { oneLine } from "../model/words.ts";

export type FriendsDialog =
  | { name: "new-group" | "open-invite" }
  | { name: "person"; id: string }
  | { name: "post"; group: string; fromAgent?: string }
  | { name: "auto"; group: string; scope: TakeScope }
  | { name: "finish"; group: string; number: number };

export const friends = computed(() => state.value.friends);

/** The posts that agents offer, which wait for Post or Discard. */
export const cards = computed(() => state.value.sheets.filter(({ inInbox }) => inInbox));

export const inboxCount = computed(() =>
  friends.value.groups.reduce((sum, { toTake }) => sum + toTake, cards.value.length) +
  friends.value.notes.length
);

/** What the "friends" overlay shows. */
export const shownDialog = signal<FriendsDialog>({ name: "new-group" });

export function openDialog(dialog: FriendsDialog): void {
  batch(() => {
    shownDialog.value = dialog;
    overlay.value = { kind: "friends" };
  });
}

export function findGroup(id?: string | null): Group | undefined {
  return friends.value.groups.find((group) => group.id === id);
}

export function isMe(id: string | null): boolean {
  return id === friends.value.me?.id;
}

/** Fit to show. `id` may be that of someone who has left. */
export function nameIn(group: Group, id: string): string {
  if (isMe(id)) return "You";
  return oneLine(group.members.find((member) => member.id === id)?.name ?? "A former member");
}

export function projectOf(group: Group, task: Task): Group["projects"][number] | undefined {
  return group.projects.find(({ key }) => key === task.project);
}

/** The members whose tasks this Pond could take. */
export function postersIn(group: Group): Group["members"] {
  return group.members.filter(({ id, blocked }) => !isMe(id) && !blocked);
}

export function listOf(names: string[]): string {
  return new Intl.ListFormat("en").format(names);
}

export function standingOf({ stage, refused, untold }: FriendInfo): string {
  if (stage === "asking") return "Wants to join with your invite";
  if (stage === "joining") return "Waiting for them to add you";
  if (refused) return "The relay refuses what you send them. They may have removed you.";
  return untold ? "Added. Their Pond has not heard yet." : "Friend";
}

export const NEEDS_KEYRING = {
  title: "Friends waits for the keyring",
  text: "Its settings and keys are kept there. Unlock the keyring, and it goes on as you left it.",
};
