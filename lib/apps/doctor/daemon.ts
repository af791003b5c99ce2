import { CLAUDE } from "../../clis/claude/claude.ts";
import { type CallsOf, command, none, OWNER_OR_SHELL } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { COMPUTER_USE } from "../../features/computer/settings.ts";
import type { DaemonFacts } from "./api.ts";
import { lookForClaude } from "./look_for_claude.ts";
import { ownTrouble } from "./own_trouble.ts";

export const DOCTOR_NEEDS = ["database", "loginShell", "settings", "store"] as const;

export type DoctorCalls = CallsOf<ReturnType<typeof doctorFeature>["commands"]>;

export function doctorFeature(
  { database, loginShell, settings, store }: Needs<typeof DOCTOR_NEEDS>,
) {
  const commands = {
    "doctor.facts": command({
      wants: "check Pond's setup",
      access: OWNER_OR_SHELL,
      args: none,
      async run(): Promise<DaemonFacts> {
        await settings.ready;
        await store.check();
        return {
          claude: await lookForClaude(loginShell, settings.cliPath(CLAUDE.id)),
          shell: { gap: (await loginShell.get()).gap },
          seal: settings.seal,
          hasKey: store.canSave && store.hasKey,
          computerUse: settings.get(COMPUTER_USE) === "on",
          trouble: await ownTrouble(database),
        };
      },
    }),
  };
  return { commands } satisfies Feature;
}
