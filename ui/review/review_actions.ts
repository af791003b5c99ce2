import type { Action } from "../actions/action.ts";
import { copyText } from "../link/host.ts";
import { setPreferences } from "../model/preferences.ts";
import { state } from "../model/state.ts";
import { shownSteering, type Steering } from "./steering.ts";

/** What can be done with the diff in view. Each `key` works while the diff has the keyboard. */
export function reviewActions(): Action[] {
  const steer = shownSteering.value;
  if (!steer) return [];
  const diffLayout = state.value.preferences.diffLayout === "split" ? "unified" : "split";
  const actions: [string, string, Action["icon"], () => unknown][] = [
    ["n", "Next file", "down", () => steer.file(1)],
    ["p", "Previous file", "up", () => steer.file(-1)],
    ["c", "Comment on this line", "message", () => steer.open()],
    ["m", "Next comment", "message", () => steer.nextComment()],
    ["v", "Mark this file as viewed", "check", () => steer.toggleViewed()],
    ["o", "Fold or open this file", "right", () => steer.toggleFold()],
    ["/", "Filter the changed files", "search", () => steer.startFiltering()],
    ["s", `Use the ${diffLayout} diff`, "columns", () => setPreferences({ diffLayout })],
  ];
  const { comments } = steer.review;
  const send = () => comments.send();
  return [
    ...comments.all.value.length > 0
      ? [{ id: "send-comments", label: "Send review comments", icon: "send", run: send } as const]
      : [],
    {
      id: "find",
      label: "Find…",
      icon: "search",
      chord: "f",
      run: () => steer.findRequests.value++,
    },
    ...actions.map(([key, label, icon, run]) => ({ id: `diff-${key}`, key, label, icon, run })),
    {
      id: "copy",
      label: "Copy",
      icon: "copy",
      chord: "c",
      run() {
        const text = getSelection()?.toString();
        if (text) copyText(text);
      },
    },
  ];
}

export function onDiffKey(steer: Steering, event: KeyboardEvent): void {
  const { key, target } = event;
  if (target instanceof HTMLTextAreaElement || event.altKey) return;
  const withModifier = event.ctrlKey || event.metaKey;
  // Return on a button presses it.
  if (key === "Enter" && !withModifier && target instanceof HTMLButtonElement) return;
  const moves: Record<string, () => unknown> = withModifier
    ? { Enter: () => steer.review.comments.send() }
    : {
      j: () => steer.line(1),
      k: () => steer.line(-1),
      ArrowDown: () => steer.line(1),
      ArrowUp: () => steer.line(-1),
      ArrowLeft: () => steer.side(0),
      ArrowRight: () => steer.side(1),
      Enter: () => steer.open(),
      Delete: () => steer.removeComment(),
      Backspace: () => steer.removeComment(),
      ...Object.fromEntries(reviewActions().map(({ key, run }) => [key, run])),
    };
  if (!Object.hasOwn(moves, key)) return;
  event.preventDefault();
  // A row's button would take the keyboard away with it when it scrolls out of view.
  steer.list.current?.focus();
  moves[key]();
}
