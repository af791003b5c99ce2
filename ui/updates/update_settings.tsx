import type { JSX } from "preact";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { Section, Setting, Switch } from "../settings/controls.tsx";
import { sealedSwitch } from "../settings/sealed_changes.ts";

const LABEL = "Check for updates";

const setUpdateCheck = sealedSwitch((args) => call("settings.updateCheck", args), {
  title: "Let Pond check for updates?",
  body: "It will ask GitHub once a day while the window is open. GitHub sees your IP address, " +
    "and nothing else about you or your work.",
  grantLabel: "Check daily",
});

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
