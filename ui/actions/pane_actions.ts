import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { MAX_PANES } from "../../lib/base/limits.ts";
import type { Action } from "../model/action.ts";
import {
  closePane,
  currentTab,
  overlay,
  showAgent,
  shownAgents,
  tabBeside,
  tabsOf,
  toggleSplit,
} from "../model/navigation.ts";
import { agents } from "../model/state.ts";

/** For the agent that has the keyboard. */
export function paneActions(agent: AgentState): Action[] {
  const [shown, side] = [shownAgents.value, tabBeside(agent)];
  const next = shown[(shown.indexOf(agent) + 1) % shown.length];
  const otherTab = side && currentTab(agent).key === side.key ? tabsOf(agent)[0] : side;
  const actions: (Action | false)[] = [
    shown.length > 1
      ? {
        id: "split",
        label: "Close pane",
        icon: "close",
        chord: "\\",
        run: () => closePane(agent.id),
      }
      : agent.status !== "archived" && {
        id: "split",
        label: side ? "Unsplit: one tab at a time" : "Split: a tab beside the terminal",
        icon: "columns",
        chord: "\\",
        run: () => toggleSplit(agent),
      },
    shown.length < Math.min(MAX_PANES, agents.value.length) && {
      id: "together",
      label: "Open another agent beside…",
      icon: "columns",
      run: () => overlay.value = { kind: "together" },
    },
    (shown.length > 1 || !!side) && {
      id: "next-pane",
      label: "Next pane",
      icon: "right",
      chord: ";",
      run: () => showAgent(next.id, otherTab?.key),
    },
  ];
  return actions.filter((action) => action !== false);
}
