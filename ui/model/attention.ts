/** Gets the user's attention for what happens out of view, and lets go of it once they have seen. */
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Sheet, State } from "../../lib/apps/daemon/api.ts";
import { onHost, post } from "../link/host.ts";
import { windowFocused } from "./appearance.ts";
import { page, selected, show, showAgent } from "./navigation.ts";
import { newsBetween } from "./news.ts";
import { firstOf } from "./registry.ts";
import { openSheet, shownSheet } from "./sheets.ts";
import { agents, findAgent, state, waiting } from "./state.ts";

/** The agents and sheets with news that the user has not looked at, oldest first. */
export const unseen = signal<readonly string[]>([]);

export function followAttention(): void {
  let before: State | null = null;
  effect(() => {
    const after = state.value;
    untracked(() => {
      for (const notification of newsBetween(before, after)) {
        if (inView(notification.key)) continue;
        unseen.value = [
          ...unseen.value.filter((key) => key !== notification.key),
          notification.key,
        ];
        if (after.preferences.notifications) post({ type: "notify", notification });
      }
    });
    before = after;
  });

  effect(() => {
    const stale = unseen.value.filter((key) => inView(key) || !stillNews(key));
    if (stale.length === 0) return;
    for (const key of stale) post({ type: "withdraw", key });
    unseen.value = unseen.value.filter((key) => !stale.includes(key));
  });

  const count = computed(() =>
    waiting.value.filter(({ pid }) => pid !== null).length + state.value.sheets.length
  );
  effect(() => post({ type: "badge", count: count.value }));
  onHost("notification-clicked", ({ key }) => goTo(key));
}

function inView(key: string): boolean {
  return windowFocused.value &&
    (selected.value?.id === key || shownSheet.value?.id === key || pageOf(key) === page.value.kind);
}

function findSheet(key: string): Sheet | undefined {
  return state.value.sheets.find((sheet) => sheet.id === key);
}

function pageOf(key: string): string | undefined {
  const sheet = findSheet(key);
  return sheet && firstOf((feature) => feature.pageOfSheet?.(sheet));
}

function stillNews(key: string): boolean {
  const status = findAgent(key)?.status;
  if (status) return status === "needs-you" || status === "idle" || status === "failed";
  return findSheet(key) !== undefined;
}

function goTo(key: string): void {
  const kind = pageOf(key);
  if (findAgent(key)) showAgent(key, "claude");
  else if (kind) show({ kind });
  else if (findSheet(key)) openSheet(key);
}

/**
 * Goes to what most needs the user: a request, since it expires; then the next agent that waits;
 * then one that has finished or failed unseen. Returns false if there is nothing.
 */
export function jump(): boolean {
  const queue = waiting.value.map((agent) => agent.id);
  const here = queue.indexOf(selected.value?.id ?? "");
  const next = state.value.sheets[0]?.id ?? queue[(here + 1) % queue.length] ??
    unseen.value.find((key) => agents.value.some((agent) => agent.id === key));
  if (next) goTo(next);
  return next !== undefined;
}
