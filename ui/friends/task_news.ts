/** The page's side of Friends' notifications. */
import { groupSubject, NOTES_SUBJECT } from "../../lib/features/friends/news_keys.ts";
import { page } from "../model/navigation.ts";
import { friends } from "./model.ts";
import { showInbox, shownGroup } from "./tasks.ts";

export function subjectsInView(): string[] {
  if (page.value.kind !== "inbox") return [];
  return [NOTES_SUBJECT, ...shownGroup.value ? [groupSubject(shownGroup.value.id)] : []];
}

export function openNotification(key: string): void {
  const [, group, number] = /^task (\S+) (\d+)$/.exec(key) ?? [];
  const noted = friends.value.notes[0]?.task;
  if (group) showInbox(group, Number(number));
  else if (key === NOTES_SUBJECT) showInbox(noted?.group, noted?.number);
}
