/** The setting for Codex's path. */
import { cliPathCommand } from "../../core/agents/commands/cli_path.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { CODEX } from "./codex.ts";

export const CODEX_NEEDS = ["projects", "settings"] as const;

export function codexFeature(host: Needs<typeof CODEX_NEEDS>) {
  return {
    commands: { "settings.codexPath": cliPathCommand(host, CODEX) },
    state: () => ({ codexPath: host.settings.cliPath(CODEX.id) }),
  } satisfies Feature;
}
