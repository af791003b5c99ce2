import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import { agents, state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { sealedSwitch } from "../settings/sealed_changes.ts";

export const previewIsLarge = signal(false);

export const setComputerUse = sealedSwitch((args) => call("settings.computerUse", args), {
  title: "Let agents use your screen, mouse and keyboard?",
  body: "An agent must still ask you for each app, and Esc stops it. Its screenshots go to " +
    "its model's provider. This reaches the agents that you start or resume from now on.",
  grantLabel: "Turn on computer use",
});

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
