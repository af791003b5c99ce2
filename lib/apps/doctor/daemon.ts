import { type CallsOf, command, none, OWNER_OR_SHELL } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { COMPUTER_USE } from "../../features/computer/settings.ts";
import type { DaemonFacts } from "./api.ts";
import { lookForCli } from "./look_for_cli.ts";
import { ownTrouble } from "./own_trouble.ts";

export const DOCTOR_NEEDS = ["clis", "database", "loginShell", "settings", "store"] as const;

export type DoctorCalls = CallsOf<ReturnType<typeof doctorFeature>["commands"]>;

export function doctorFeature(
  { clis, database, loginShell, settings, store }: Needs<typeof DOCTOR_NEEDS>,
) {
  const commands = {
    "doctor.facts": command({
      wants: "check Pond's setup",
      access: OWNER_OR_SHELL,
      args: none,
      async run(): Promise<DaemonFacts> {
        await settings.ready;
        await store.check();
        const found = Object.fromEntries(
          await Promise.all(
            clis.all.map(async (
              cli,
            ) => [cli.id, await lookForCli(cli, loginShell, settings.cliPath(cli.id))]),
          ),
        );
        return {
          claude: found.claude,
          clis: found,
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
