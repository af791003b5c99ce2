/** What the window shows: a page, each agent's tab, and at most one overlay. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { AgentState, TerminalTab } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { tell } from "../link/daemon.ts";
import { post } from "../link/host.ts";
import type { IconName } from "../style/icons.ts";
import { features, type Tab } from "./registry.ts";
import { cliOf, findAgent, state } from "./state.ts";
import { dismissFailures } from "./toasts.ts";

/** A page or an overlay, the window's own or a feature's. An overlay's `id` names an agent. */
interface Address {
  kind: string;
  id?: string;
}

export const page = signal<Address>({ kind: "overview" });
export const overlay = signal<Address | null>(null);

/** Rises whenever the page in view should take the keyboard. */
export const focusRequests = signal(0);

export const selected = computed(() =>
  page.value.kind === "agent" ? findAgent(page.value.id ?? null) : undefined
);

const chosenTabs = signal<Record<string, string>>({});

export function tabsOf(agent: AgentState): Tab[] {
  const { terminals, status, setupIsDue } = agent;
  const tab = (key: TerminalTab["kind"], label: string, icon: IconName, rank: number): Tab => (
    { key, label, icon, rank, terminal: terminals.findLast(({ kind }) => kind === key) }
  );
  const activity: Tab = { key: "activity", label: "Activity", icon: "activity", rank: 100 };
  if (status === "archived") {
    return [{ key: "claude", label: "Archive", icon: "archive", rank: 0 }, activity];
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

export function currentTab(agent: AgentState): Tab {
  const tabs = tabsOf(agent);
  return tabs.find((tab) => tab.key === chosenTabs.value[agent.id]) ?? tabs[0];
}

export function show(next: Address): void {
  batch(() => {
    if (next.kind !== page.peek().kind || next.id !== page.peek().id) dismissFailures();
    page.value = next;
    focusRequests.value++;
  });
}

/** Without `tab`, the agent comes back on the tab that it last showed. */
export function showAgent(id: string, tab?: string): void {
  batch(() => {
    if (tab) chosenTabs.value = { ...chosenTabs.value, [id]: tab };
    show({ kind: "agent", id });
  });
}

export function closeOverlay(): void {
  overlay.value = null;
}

/** Returns to the agent that was shown last, and keeps the daemon and the title bar informed. */
export function followNavigation(): void {
  const last = findAgent(state.value.selected);
  if (last) showAgent(last.id);

  // An overlay that cannot be drawn would still keep the keyboard from every page.
  effect(() => {
    const current = overlay.value;
    if (current?.id && !findAgent(current.id)) closeOverlay();
  });

  const id = computed(() => selected.value?.id ?? null);
  effect(() => tell("view.set", { selected: id.value }));

  const title = computed(() => selected.value ? `${visible(selected.value.title)} – Pond` : "Pond");
  effect(() => post({ type: "title", title: title.value }));
}
