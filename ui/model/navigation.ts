/** What the window shows: a page, each agent's tab, and at most one overlay. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { AgentState, TerminalTab } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { TakeScope } from "../../lib/features/friends/api.ts";
import { tell } from "../link/daemon.ts";
import { post } from "../link/host.ts";
import type { IconName } from "../parts/icon.tsx";
import { hasSkillTab } from "../skills/outputs.ts";
import { findAgent, state } from "./state.ts";

export type Place =
  | "overview"
  | "activity"
  | "worktrees"
  | "settings"
  | "skills"
  | "inbox"
  | "friends";
type Page = { kind: Place } | { kind: "agent" | "group"; id: string };

export type FriendsDialog =
  | { name: "new-group" | "open-invite" }
  | { name: "person"; id: string }
  | { name: "post"; group: string; fromAgent?: string }
  | { name: "auto"; group: string; scope: TakeScope }
  | { name: "finish"; group: string; number: number };

type Overlay =
  | { kind: "palette" | "new-agent" }
  | { kind: "friends"; dialog: FriendsDialog }
  | { kind: "rename" | "commit" | "push" | "pull-request"; id: string };

export const page = signal<Page>({ kind: "overview" });
export const overlay = signal<Overlay | null>(null);

/** Rises whenever the page in view should take the keyboard. */
export const focusRequests = signal(0);

export const selected = computed(() =>
  page.value.kind === "agent" ? findAgent(page.value.id) : undefined
);

/** `key` is a view such as "changes", a kind of terminal, or the id of an extra terminal. */
export interface Tab {
  key: string;
  label: string;
  icon: IconName;
  terminal?: TerminalTab;
}

const chosenTabs = signal<Record<string, string>>({});

export function tabsOf(agent: AgentState): Tab[] {
  const { terminals, status, setupIsDue } = agent;
  const tab = (key: TerminalTab["kind"], label: string, icon: IconName): Tab => (
    { key, label, icon, terminal: terminals.findLast(({ kind }) => kind === key) }
  );
  const [claude, setup] = [tab("claude", "Claude", "message"), tab("setup", "Setup", "sliders")];
  const activity: Tab = { key: "activity", label: "Activity", icon: "activity" };
  if (status === "archived") {
    return [{ key: "claude", label: "Archive", icon: "archive" }, activity];
  }
  // Until setup has succeeded, it stands in Claude Code's place.
  const isSettingUp = setup.terminal && setupIsDue;
  return [
    isSettingUp ? setup : claude,
    { key: "changes", label: "Changes", icon: "diff" },
    tab("run", "Run", "play"),
    tab("shell", "Shell", "terminal"),
    { key: "browser", label: "Browser", icon: "globe" },
    ...hasSkillTab(agent) ? [{ key: "skill", label: "Skill", icon: "hash" } as const] : [],
    ...setup.terminal && !isSettingUp ? [setup] : [],
    ...terminals.filter(({ kind }) => kind === "extra").map((terminal): Tab => (
      { key: terminal.id, label: visible(terminal.title), icon: "terminal", terminal }
    )),
    activity,
  ];
}

export function currentTab(agent: AgentState): Tab {
  const tabs = tabsOf(agent);
  return tabs.find((tab) => tab.key === chosenTabs.value[agent.id]) ?? tabs[0];
}

export function show(next: Page): void {
  batch(() => {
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
    if (current && "id" in current && !findAgent(current.id)) closeOverlay();
  });

  const id = computed(() => selected.value?.id ?? null);
  effect(() => tell("view.set", { selected: id.value }));

  const title = computed(() => selected.value ? `${visible(selected.value.title)} – Pond` : "Pond");
  effect(() => post({ type: "title", title: title.value }));
}
