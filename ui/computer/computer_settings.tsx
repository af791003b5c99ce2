import type { JSX } from "preact";
import { isMac, state } from "../model/state.ts";
import { Section, Setting, Switch } from "../settings/controls.tsx";
import { setComputerUse } from "./driving_actions.ts";

export function ComputerSettings(): JSX.Element {
  const { computerUse, computerProblem } = state.value;
  const hint = computerUse
    ? "On for agents that start or resume from now. Each asks you for each app. Esc stops them."
    : "Agents can see and operate the apps that you grant, for example to test one that they " +
      `built. ${isMac.value ? "macOS will ask you to trust Pond Computer." : "It needs X11."}`;
  return (
    <Section title="Computer use">
      <Setting label="Screen, mouse and keyboard" hint={computerProblem ?? hint}>
        {(computerUse || !computerProblem) && (
          <Switch
            label="Computer use"
            on={computerUse}
            onToggle={() => setComputerUse(!computerUse)}
          />
        )}
      </Setting>
    </Section>
  );
}
