/** Tells the daemon what the user can see, and takes them to what needs them. */
import { computed, effect, untracked } from "@preact/signals";
import type { Sheet } from "../../lib/apps/daemon/api.ts";
import { onEvent, tell } from "../link/daemon.ts";
import { post } from "../link/host.ts";
import { windowFocused, windowVisible } from "./appearance.ts";
import { answering, page, selected, show, showAgent, shownAgents } from "./navigation.ts";
import { features, firstOf } from "./registry.ts";
import { openSheet, putOff, shownSheet } from "./sheets.ts";
import { agents, clicked, findAgent, state, waiting } from "./state.ts";

/** As JSON, so that an equal list is no change. */
const inView = computed(() =>
  JSON.stringify(
    !windowFocused.value || !windowVisible.value ? [] : [
      "window",
      ...shownAgents.value.map(({ id }) => id),
      ...answering.value ? [answering.value.id] : [],
      ...state.value.sheets.map(({ id }) => id)
        .filter((id) => shownSheet.value?.id === id || pageOf(id) === page.value.kind),
      ...features.flatMap((feature) => feature.subjectsInView?.() ?? []),
    ],
  )
);

/** The agents that finished, failed or asked something out of view, oldest first. */
export const unseen = computed(() =>
  state.value.unseen.filter((id) =>
    !inView.value.includes(id) && agents.value.some((agent) => agent.id === id)
  )
);

export function followAttention(): void {
  const tellView = () => tell("view.set", { inView: JSON.parse(inView.value) });
  effect(tellView);
  onEvent("view.ask", tellView);

  const count = computed(() =>
    waiting.value.filter(({ pid }) => pid !== null).length + state.value.sheets.length
  );
  effect(() => post({ type: "badge", count: count.value }));

  effect(() => {
    const key = clicked.value;
    if (key === null) return;
    clicked.value = null;
    untracked(() => goTo(key));
  });
}

function findSheet(key: string): Sheet | undefined {
  return state.value.sheets.find((sheet) => sheet.id === key);
}

function pageOf(key: string): string | undefined {
  const sheet = findSheet(key);
  return sheet && firstOf((feature) => feature.pageOfSheet?.(sheet));
}

function goTo(key: string): void {
  const kind = pageOf(key);
  if (findAgent(key)) showAgent(key, "claude");
  else if (kind) show({ kind });
  else if (findSheet(key)) openSheet(key);
  else for (const feature of features) feature.openNotification?.(key);
}

/** Where the last jump went. */
let last: string | undefined;

/**
 * Goes to what most needs the user. A new request comes first, since it expires. The rest take
 * turns: agents that wait, those that finished or failed unseen, and requests that were put off.
 * Returns false if there is nothing.
 */
export function jump(): boolean {
  const sheets = state.value.sheets.map(({ id }) => id);
  const isPassed = (id: string) => putOff.value.includes(id) || pageOf(id) === page.value.kind;
  const ring = [
    ...new Set([...waiting.value.map(({ id }) => id), ...unseen.value, ...sheets.filter(isPassed)]),
  ];
  const here = last && sheets.includes(last) ? last : (answering.value ?? selected.value)?.id;
  last = sheets.find((id) => !isPassed(id)) ?? ring[(ring.indexOf(here ?? "") + 1) % ring.length];
  if (!last) return false;
  if (answering.value && waiting.value.some(({ id }) => id === last)) {
    show({ kind: "overview", id: last });
  } else goTo(last);
  return true;
}
