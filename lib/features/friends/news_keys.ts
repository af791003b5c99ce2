/** How the daemon and the page name Friends' notifications, and the views that make them needless. */

export const NOTES_SUBJECT = "inbox";

export function groupSubject(group: string): string {
  return `group ${group}`;
}

export function taskKey({ group, number }: { group: string; number: number }): string {
  return `task ${group} ${number}`;
}
