import type { JSX } from "preact";
import { state } from "../model/state.ts";
import { Section, Setting, Switch } from "./controls.tsx";
import { setUpdateCheck } from "./sealed_changes.ts";

const LABEL = "Check for updates";

export function UpdateSettings(): JSX.Element {
  const { updateCheck } = state.value;
  const hint = updateCheck === "never"
    ? "This Pond was built from source, so it never checks."
    : "Once a day, Pond asks GitHub for the newest version's number. It installs nothing.";
  return (
    <Section title="Updates">
      <Setting label={LABEL} hint={hint}>
        {updateCheck !== "never" && (
          <Switch
            label={LABEL}
            on={updateCheck === "on"}
            onToggle={() => setUpdateCheck(updateCheck !== "on")}
          />
        )}
      </Setting>
    </Section>
  );
}
