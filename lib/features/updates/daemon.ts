import * as z from "zod";
import { owners } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { latestAddress } from "./release_file.ts";
import { Updates } from "./updates.ts";

export const UPDATES_NEEDS = [
  "changes",
  "clock",
  "database",
  "install",
  "launchService",
  "loginShell",
  "settings",
  "window",
] as const;

const SETTING = "update-check";

export function updatesFeature(
  { changes, clock, database, install, launchService, loginShell, settings, window }: Needs<
    typeof UPDATES_NEEDS
  >,
) {
  settings.whenRejected(SETTING, "off");
  const updates = new Updates({
    clock,
    changes,
    database,
    address: latestAddress(install.root),
    // On by default, but only while the seal shows that the owner never turned it off.
    isOn: () => (settings.get(SETTING) ?? (settings.seal === "sealed" && "on")) === "on",
    hasWindow: () => window.isOpen,
    launch: async () => launchService("updates", (await loginShell.get()).env),
  });
  return {
    commands: {
      "settings.updateCheck": owners(
        "turn the update check on or off",
        z.object({ enabled: z.boolean() }),
        ({ enabled }) => settings.set(SETTING, enabled ? "on" : "off"),
      ),
    },
    state: () => ({ updateCheck: updates.state }),
    // An install that is newer than this daemon has its own notice.
    notice: () => install.isOutdated ? null : updates.notice,
  } satisfies Feature;
}
