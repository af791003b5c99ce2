/** When the window asks for fresh marks. The daemon never asks a remote by itself. */
import { computed, effect } from "@preact/signals";
import { tell } from "../link/daemon.ts";
import { windowFocused } from "../model/appearance.ts";
import { currentTab, selected } from "../model/navigation.ts";
import { agents } from "../model/state.ts";
import { countChecks } from "./marks.ts";

/** How long a remote's answer is good for: about the agent in view, and about all of them. */
const FRESH_MS = { one: 60_000, all: 5 * 60_000 };
/** Git waits until the view is drawn, and does not run for agents that are only stepped past. */
const STAY_MS = 700;
const PENDING_CHECKS_MS = 45_000;
/** GitHub lists a push's checks only a while after it. */
const AFTER_PUSH_MS = 20_000;

/** When each agent was last asked about. The key `undefined` stands for all of them. */
const askedAt = new Map<string | undefined, number>();

export function askRemote(id?: string): void {
  askedAt.set(id, Date.now());
  tell("marks.refresh", { id, remote: true });
}

export function expectChecks(id: string): void {
  setTimeout(() => agents.value.some((agent) => agent.id === id) && askRemote(id), AFTER_PUSH_MS);
}

function ageOf(id?: string): number {
  return Date.now() - Math.max(askedAt.get(id) ?? 0, askedAt.get(undefined) ?? 0);
}

function askAboutView(): void {
  const agent = selected.value;
  if (ageOf() > FRESH_MS.all) return askRemote();
  if (!agent || agent.status === "archived" || agent.status === "starting") return;
  if (agent.marks?.unpushed !== null && ageOf(agent.id) > FRESH_MS.one) askRemote(agent.id);
  // The Changes tab renews the marks with each scan.
  else if (currentTab(agent).key !== "changes") tell("marks.refresh", { id: agent.id });
}

export function followMarks(): void {
  // The user may have committed or edited in the tab, or the other program, that they come from.
  const view = computed(() => selected.value && selected.value.id + currentTab(selected.value).key);
  effect(() => {
    view.value;
    if (!windowFocused.value) return;
    const timer = setTimeout(askAboutView, STAY_MS);
    return () => clearTimeout(timer);
  });

  const pending = () => agents.value.filter(({ marks }) => countChecks(marks, "pending") > 0);
  const isWaiting = computed(() => windowFocused.value && pending().length > 0);
  effect(() => {
    if (!isWaiting.value) return;
    const timer = setInterval(
      () => pending().forEach(({ id }) => askRemote(id)),
      PENDING_CHECKS_MS,
    );
    return () => clearInterval(timer);
  });
}
