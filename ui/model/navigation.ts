/** What the window shows: a page, each agent's tab, and at most one overlay. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { AgentState, TerminalTab } from "../../lib/apps/daemon/api.ts";
import { MAX_PANES } from "../../lib/base/limits.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { tell } from "../link/daemon.ts";
import { post } from "../link/host.ts";
import type { IconName } from "../style/icons.ts";
import { beside, isBesideActive, share, sidebarWidth, together } from "./layout.ts";
import { features, type Tab } from "./registry.ts";
import { cliOf, findAgent, state, titleOf } from "./state.ts";
import { dismissFailures, note } from "./toasts.ts";

/** A page or an overlay, the window's own or a feature's. An overlay's `id` names an agent. */
interface Address {
  kind: string;
  id?: string;
}

export const page = signal<Address>({ kind: "overview" });
export const overlay = signal<Address | null>(null);

/** Rises whenever the page in view should take the keyboard. */
export const focusRequests = signal(0);

/** The agent whose page has the keyboard. */
export const selected = computed(() =>
  page.value.kind === "agent" ? findAgent(page.value.id ?? null) : undefined
);

/** Every agent whose page is in view, in the order of their panes. */
export const shownAgents = computed(() =>
  selected.value ? together.value.flatMap((id) => findAgent(id) ?? []) : []
);

/** The agent whose card in the Pond view has opened into its terminal. */
export const answering = computed(() => {
  const agent = page.value.kind === "overview" ? findAgent(page.value.id ?? null) : undefined;
  return agent?.status === "archived" ? undefined : agent;
});

const chosenTabs = signal<Record<string, string>>({});

/** The agent whose pane has the keyboard, or had it last. */
let activeId = "";

export function tabsOf(agent: AgentState): Tab[] {
  const { terminals, status, setupIsDue } = agent;
  const tab = (key: TerminalTab["kind"], label: string, icon: IconName, rank: number): Tab => (
    { key, label, icon, rank, terminal: terminals.findLast(({ kind }) => kind === key) }
  );
  const activity: Tab = { key: "activity", label: "Activity", icon: "activity", rank: 100 };
  if (status === "archived") {
    const others = features.flatMap((feature) => feature.archivedTabs?.(agent) ?? []);
    return [{ key: "claude", label: "Archive", icon: "archive", rank: 0 }, ...others, activity];
  }
  const [run, setup] = [tab("run", "Run", "play", 20), tab("setup", "Setup", "sliders", 80)];
  // Until setup has succeeded, it stands in the CLI's place.
  const isSettingUp = setup.terminal && setupIsDue;
  const tabs: Tab[] = [
    isSettingUp ? { ...setup, rank: 0 } : tab("claude", cliOf(agent).shortName, "message", 0),
    { ...run, sign: run.terminal?.running && "on" },
    { ...tab("shell", "Shell", "terminal", 30), isInMenu: true },
    ...setup.terminal && !isSettingUp ? [setup] : [],
    ...terminals.filter(({ kind }) => kind === "extra").map((terminal): Tab => (
      { key: terminal.id, label: visible(terminal.title), icon: "terminal", rank: 90, terminal }
    )),
    activity,
    ...features.flatMap((feature) => feature.tabs?.(agent) ?? []),
  ];
  return tabs.sort((a, b) => a.rank - b.rank);
}

/** The tab that shows beside the agent's terminal, if its page is split. */
export function tabBeside(agent: AgentState): Tab | undefined {
  const isAlone = shownAgents.value.length === 1 && selected.value?.id === agent.id;
  if (beside.value === null || !isAlone || agent.status === "archived") return;
  const others = tabsOf(agent).slice(1);
  return others.find(({ key }) => key === beside.value) ?? others[0];
}

/** The agent's tab that has the keyboard, or would have. */
export function currentTab(agent: AgentState): Tab {
  const [tabs, side] = [tabsOf(agent), tabBeside(agent)];
  if (side) return isBesideActive.value ? side : tabs[0];
  return tabs.find((tab) => tab.key === chosenTabs.value[agent.id]) ?? tabs[0];
}

export function show(next: Address): void {
  batch(() => {
    if (next.kind !== page.peek().kind || next.id !== page.peek().id) dismissFailures();
    page.value = next;
    focusRequests.value++;
  });
}

/**
 * An agent that has no pane takes the one with the keyboard. Without `tab`, it comes back on the tab
 * that it last showed.
 */
export function showAgent(id: string, tab?: string): void {
  batch(() => {
    const ids = together.value.filter(findAgent);
    const at = Math.max(0, ids.indexOf(activeId));
    together.value = ids.includes(id) ? ids : ids.toSpliced(at, 1, id);
    if (id !== activeId) isBesideActive.value = false;
    activeId = id;
    show({ kind: "agent", id });
    const agent = findAgent(id);
    if (agent && tabBeside(agent)) {
      if (!tab) return;
      isBesideActive.value = tabsOf(agent).slice(1).some(({ key }) => key === tab);
      if (isBesideActive.value) beside.value = tab;
      return;
    }
    if (tab) chosenTabs.value = { ...chosenTabs.value, [id]: tab };
    // A feature's view follows one agent at a time.
    const { key, View } = agent ? currentTab(agent) : { key: "", View: undefined };
    for (const other of View ? shownAgents.value : []) {
      if (other.id !== id && currentTab(other).key === key) leaveTab(other.id, key);
    }
  });
}

/** Takes a tab out of view, if it is in view. */
export function leaveTab(id: string, key: string): void {
  if (beside.value === key) beside.value = "";
  if (chosenTabs.value[id] === key) chosenTabs.value = { ...chosenTabs.value, [id]: "" };
}

/** Gives the agent a pane of its own, beside those that show. */
export function showTogether(id: string): void {
  batch(() => {
    const ids = together.value.filter(findAgent);
    if (!ids.includes(id) && ids.length >= MAX_PANES) {
      return note(`At most ${MAX_PANES} agents show at once. Close a pane first.`);
    }
    if (!ids.includes(id)) together.value = [...ids, id];
    showAgent(id, "claude");
  });
}

export function showAlone(id: string): void {
  batch(() => {
    together.value = [id];
    showAgent(id);
  });
}

/** The agent goes on running. */
export function closePane(id: string): void {
  const rest = shownAgents.value.map((agent) => agent.id).filter((other) => other !== id);
  if (rest.length === 0) return;
  batch(() => {
    together.value = rest;
    showAgent(id === activeId ? rest[0] : activeId);
  });
}

/** Puts a lone agent's tab beside its terminal, or takes it back. */
export function toggleSplit(agent: AgentState): void {
  const { key } = currentTab(agent);
  batch(() => {
    beside.value = beside.value === null ? "" : null;
    showAgent(agent.id, key);
  });
}

export function closeOverlay(): void {
  overlay.value = null;
}

/** Returns to what was shown last, and keeps the daemon and the title bar informed. */
export function followNavigation(): void {
  const { layout, selected: last } = state.value;
  if (layout) {
    together.value = [...new Set(layout.panes.map(({ agent }) => agent))];
    chosenTabs.value = Object.fromEntries(layout.panes.map(({ agent, tab }) => [agent, tab]));
    [beside.value, share.value, sidebarWidth.value] = [
      layout.beside,
      layout.share,
      layout.sidebarWidth,
    ];
  }
  if (last) showAgent(last);
  const kept = computed(() =>
    JSON.stringify({
      panes: together.value.map((agent) => ({ agent, tab: chosenTabs.value[agent] ?? "" })),
      beside: beside.value,
      share: share.value,
      sidebarWidth: sidebarWidth.value,
    })
  );
  effect(() => tell("view.set", { layout: JSON.parse(kept.value) }));

  // When the agent with the keyboard is deleted, the other panes stay.
  effect(() => {
    const other = page.value.kind === "agent" && !selected.value && together.value.find(findAgent);
    if (other && together.value.includes(activeId) && together.value.length > 1) showAgent(other);
  });

  // An overlay that cannot be drawn would still keep the keyboard from every page.
  effect(() => {
    const current = overlay.value;
    if (current?.id && !findAgent(current.id)) closeOverlay();
  });

  const id = computed(() => selected.value?.id ?? null);
  effect(() => tell("view.set", { selected: id.value }));

  const title = computed(() => selected.value ? `${titleOf(selected.value)} – Pond` : "Pond");
  effect(() => post({ type: "title", title: title.value }));
}
