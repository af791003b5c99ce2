import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Action } from "../model/action.ts";
import { currentTab } from "../model/navigation.ts";
import { oneLine } from "../model/words.ts";
import { grantsOf, originsAreShown, revoke } from "./origins.ts";
import { titleOf } from "./page_tabs.tsx";
import { handBack, paste, sendInput, takeOver } from "./take_over.ts";

const HISTORY = [
  ["back", "Back", "left"],
  ["forward", "Forward", "right"],
  ["reload", "Reload", "refresh"],
] as const;

export function historyActions(id: string): Action[] {
  return HISTORY.map(([go, label, icon]) => (
    { id: `browser-${go}`, label, icon, run: () => sendInput(id, { input: "history", go }) }
  ));
}

export function browserActions(agent: AgentState): Action[] {
  const { id, pid, browser } = agent;
  const actions = grantsOf(agent).map(({ origin }): Action => ({
    id: `revoke-${origin}`,
    label: `Revoke origin ${oneLine(origin)}`,
    icon: "globe",
    run: () => revoke(agent, origin),
  }));
  if (browser?.takenOver) {
    const run = () => handBack(id);
    actions.unshift({ id: "hand-back", label: "Hand back the browser", icon: "pointer", run });
  } else if (pid !== null) {
    const run = () => takeOver(id);
    actions.unshift({ id: "take-over", label: "Take over the browser", icon: "pointer", run });
  }
  if (currentTab(agent).key !== "browser") return actions;
  return [...actions, {
    id: "origins",
    label: `${originsAreShown.value ? "Hide" : "Show"} blocked and allowed origins`,
    icon: "shield",
    run: () => originsAreShown.value = !originsAreShown.value,
  }, ...browser?.takenOver ? pageActions(agent) : []];
}

function pageActions({ id, browser }: AgentState): Action[] {
  const address: Action = {
    id: "browser-address",
    label: "Browser: Open an address…",
    icon: "globe",
    // The palette gives the keyboard back as it closes, so this must come after.
    run: () =>
      requestAnimationFrame(() =>
        document.querySelector<HTMLElement>(".browser-address input")?.focus()
      ),
  };
  if (!browser?.tabs.length) return [address];
  return [
    address,
    ...historyActions(id).map((action) => ({ ...action, label: `Browser: ${action.label}` })),
    { id: "paste", label: "Browser: Paste", icon: "paste", run: () => paste(id) },
    ...browser.tabs.map((tab): Action => ({
      id: `browser-tab-${tab.id}`,
      label: tab.current ? "Browser: Close this tab" : `Browser: Show ${titleOf(tab)}`,
      icon: tab.current ? "close" : "globe",
      run: () => sendInput(id, { input: "tabs", [tab.current ? "close" : "select"]: tab.id }),
    })),
  ];
}
