import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { Action } from "../actions/action.ts";
import { call } from "../link/daemon.ts";
import { agents, state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { setComputerUse } from "../settings/sealed_changes.ts";

export const previewIsLarge = signal(false);

export function stopDriving({ id }: AgentState): void {
  attempt(call("computer.stop", { id }));
}

export function drivingActions(shown: AgentState | undefined): Action[] {
  const actions = agents.value.filter(({ driving }) => driving).map((agent): Action => ({
    id: `stop-driving-${agent.id}`,
    label: `Stop driving: ${visible(agent.title)}`,
    icon: "stop",
    run: () => stopDriving(agent),
  }));
  if (shown?.driving?.frame) {
    actions.push({
      id: "preview",
      label: `${previewIsLarge.value ? "Shrink" : "Enlarge"} the screen preview`,
      icon: "pointer",
      run: () => previewIsLarge.value = !previewIsLarge.value,
    });
  }
  if (state.value.computerUse) {
    const run = () => setComputerUse(false);
    actions.push({ id: "computer-off", label: "Turn computer use off", icon: "pointer", run });
  }
  return actions;
}
