import { copyText } from "../link/host.ts";
import type { Action } from "../model/action.ts";
import { setPreferences } from "../model/preferences.ts";
import { isMac, state } from "../model/state.ts";
import { type DiffNavigator, shownNavigator } from "./diff_navigator.ts";

/** What can be done with the diff in view. Each `key` works while the diff has the keyboard. */
export function reviewActions(): Action[] {
  return actionsOn(shownNavigator.value);
}

function actionsOn(nav: DiffNavigator | null): Action[] {
  if (!nav) return [];
  const diffLayout = state.value.preferences.diffLayout === "split" ? "unified" : "split";
  const actions: [string, string, Action["icon"], () => unknown][] = [
    ["n", "Next file", "down", () => nav.file(1)],
    ["p", "Previous file", "up", () => nav.file(-1)],
    ["c", "Comment on this line", "message", () => nav.comment()],
    ["J", "Choose more lines to comment on", "text", () => nav.extend(1)],
    ["a", "Show the unchanged lines around this change", "more", () => nav.expand()],
    ["e", "Open this line in your editor", "external", () => nav.openEditor()],
    // No text has this key in it, so words that miss the comment's field discard nothing.
    [isMac.value ? "⌘X" : "Ctrl X", "Discard this change", "trash", () => nav.discard()],
    ["u", "Undo the last discard", "refresh", () => nav.review.edits.undo()],
    ["m", "Next comment", "message", () => nav.nextComment()],
    ["v", "Mark this file as viewed", "check", () => nav.toggleViewed()],
    ["o", "Fold or open this file", "right", () => nav.toggleFold()],
    ["/", "Filter the changed files", "search", () => nav.startFiltering()],
    ["s", `Use the ${diffLayout} diff`, "columns", () => setPreferences({ diffLayout })],
  ];
  const { comments } = nav.review;
  const send = () => comments.send();
  return [
    ...comments.unsent.value > 0
      ? [{ id: "send-comments", label: "Send review comments", icon: "send", run: send } as const]
      : [],
    {
      id: "find",
      label: "Find…",
      icon: "search",
      chord: "f",
      run: () => nav.findRequests.value++,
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

export function onDiffKey(nav: DiffNavigator, event: KeyboardEvent): void {
  const { key, target } = event;
  if (target instanceof HTMLTextAreaElement || event.altKey) return;
  const withModifier = event.ctrlKey || event.metaKey;
  // Return on a button presses it.
  if (key === "Enter" && !withModifier && target instanceof HTMLButtonElement) return;
  const moves: Record<string, () => unknown> = withModifier
    ? { Enter: () => nav.review.comments.send(), x: () => nav.discard() }
    : {
      j: () => nav.line(1),
      k: () => nav.line(-1),
      K: () => nav.extend(-1),
      ArrowDown: () => event.shiftKey ? nav.extend(1) : nav.line(1),
      ArrowUp: () => event.shiftKey ? nav.extend(-1) : nav.line(-1),
      ArrowLeft: () => nav.side(0),
      ArrowRight: () => nav.side(1),
      Enter: () => nav.open(),
      Delete: () => nav.removeComment(),
      Backspace: () => nav.removeComment(),
      ...Object.fromEntries(actionsOn(nav).map(({ key, run }) => [key, run])),
    };
  if (!Object.hasOwn(moves, key) || (event.repeat && key === "x")) return;
  event.preventDefault();
  // A row's button would take the keyboard away with it when it scrolls out of view.
  nav.list.current?.focus();
  moves[key]();
}
