/** Every action that applies right now. The palette lists them and the keyboard runs them. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { DEFAULT_FONT_SIZE } from "../../lib/base/limits.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { Action } from "../model/action.ts";
import { jump } from "../model/attention.ts";
import { currentTab, overlay, selected, show, showAgent, tabsOf } from "../model/navigation.ts";
import { setFontSize, setPreferences } from "../model/preferences.ts";
import { actionsIn } from "../model/registry.ts";
import { openSheet } from "../model/sheets.ts";
import { agents, state } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { edit, openNewAgent } from "../new_agent/launches.ts";
import { noticeActions } from "../parts/notices.tsx";
import { terminalActions } from "../terminal/terminal_actions.ts";
import { agentActions, resume } from "./agent_actions.ts";
import { paneActions } from "./pane_actions.ts";

const SOURCE_ACTIONS = ([
  ["branch", "New agent on an existing branch…", "branch"],
  ["pullRequest", "New agent on a pull request…", "pull"],
  ["adopt", "Adopt an existing worktree…", "folder"],
] as const).map(([source, label, icon]): Action => ({
  id: `new-on-${source}`,
  label,
  icon,
  run() {
    openNewAgent();
    edit({ source });
  },
}));

export function jumpOrSay(): void {
  if (!jump()) note("Nothing needs you.");
}

export function currentActions(): Action[] {
  const agent = selected.value;
  const live = agent?.status === "archived" ? undefined : agent;
  return [
    { id: "new-agent", label: "New agent…", icon: "plus", chord: "n", run: () => openNewAgent() },
    { id: "next-waiting", label: "Next that needs you", icon: "bell", chord: "j", run: jumpOrSay },
    ...state.value.sheets.slice(0, 1).map((sheet): Action => ({
      id: "requests",
      label: "Review requests",
      icon: "shield",
      run: () => openSheet(sheet.id),
    })),
    ...agent ? [...agentActions(agent), ...tabActions(agent), ...paneActions(agent)] : [],
    ...terminalActions(),
    ...live ? actionsIn("agent", live) : [],
    ...placeActions(),
    ...actionsIn("tools", live),
    ...fleetActions(),
    ...SOURCE_ACTIONS,
    ...state.value.notices.flatMap(noticeActions),
    ...preferenceActions(),
    ...actionsIn("last"),
  ];
}

function tabActions(agent: AgentState): Action[] {
  const tabs = tabsOf(agent);
  const current = currentTab(agent);
  const step = (by: number) => () => {
    const index = tabs.findIndex((tab) => tab.key === current.key);
    showAgent(agent.id, tabs.at((index + by) % tabs.length)!.key);
  };
  return [
    ...tabs.filter(({ key, isInMenu }) => !isInMenu && key !== current.key).map((
      tab,
    ): Action => ({
      id: `tab-${tab.key}`,
      label: `Show tab: ${tab.label}`,
      icon: tab.icon,
      run: () => showAgent(agent.id, tab.key),
    })),
    { id: "next-tab", label: "Next tab", icon: "right", chord: "]", run: step(1) },
    { id: "previous-tab", label: "Previous tab", icon: "left", chord: "[", run: step(-1) },
  ];
}

function placeActions(): Action[] {
  const go = (kind: string) => () => show({ kind });
  return [
    { id: "overview", label: "Go to Pond", icon: "pond", chord: "o", run: go("overview") },
    { id: "activity", label: "Go to Activity", icon: "activity", chord: "l", run: go("activity") },
    ...actionsIn("places"),
    { id: "settings", label: "Go to Settings", icon: "sliders", chord: ",", run: go("settings") },
    {
      id: "sidebar",
      label: "Move the keyboard to the sidebar",
      icon: "left",
      chord: "b",
      run: () => document.querySelector<HTMLElement>(".sidebar [aria-current=page]")?.focus(),
    },
    {
      id: "palette",
      label: "Command palette",
      icon: "search",
      chord: "k",
      run: () => overlay.value = { kind: "palette" },
    },
  ];
}

function fleetActions(): Action[] {
  const all = agents.value;
  if (all.length === 0) return [];
  const step = (by: number) => () => {
    const index = all.findIndex((agent) => agent.id === selected.value?.id);
    showAgent(all.at(index === -1 ? Math.min(by, 0) : (index + by) % all.length)!.id);
  };
  const actions: Action[] = [
    { id: "next-agent", label: "Next agent", icon: "down", chord: "ArrowDown", run: step(1) },
    { id: "previous-agent", label: "Previous agent", icon: "up", chord: "ArrowUp", run: step(-1) },
    ...state.value.projects.map(({ repo, name }): Action => ({
      id: `new-in-${repo}`,
      label: `New agent in ${visible(name)}…`,
      icon: "plus",
      run: () => openNewAgent(repo),
    })),
  ];
  return [...actions, ...resumeAllActions()];
}

/** For those that the daemon's end cut off, and not those that were stopped on purpose. */
export function resumeAllActions(): Action[] {
  const cutOff = agents.value.filter(({ wasCutOff }) => wasCutOff);
  return cutOff.length < 2 ? [] : [{
    id: "resume-all",
    label: `Resume all ${cutOff.length} agents that were running`,
    icon: "play",
    run: () => cutOff.forEach((agent) => resume(agent)),
  }];
}

function preferenceActions(): Action[] {
  const { theme, fontSize, notifications } = state.value.preferences;
  const sizes: [string, string, number][] = [
    ["Larger terminal text", "=", fontSize + 1],
    ["Smaller terminal text", "-", fontSize - 1],
    ["Reset terminal text size", "0", DEFAULT_FONT_SIZE],
  ];
  return [
    ...(["system", "light", "dark"] as const).filter((other) => other !== theme)
      .map((other): Action => ({
        id: `theme-${other}`,
        label: `Use the ${other} theme`,
        icon: "contrast",
        run: () => setPreferences({ theme: other }),
      })),
    ...sizes.map(([label, chord, size]): Action => ({
      id: `font${chord}`,
      label,
      icon: "text",
      chord,
      run: () => setFontSize(size),
    })),
    {
      id: "notifications",
      label: `Turn notifications ${notifications ? "off" : "on"}`,
      icon: "bell",
      run: () => setPreferences({ notifications: !notifications }),
    },
  ];
}
