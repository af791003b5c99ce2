/** What `pond` itself needs of each agent CLI. It loads far less than the daemon's list. */
import { claudeHooks } from "../../clis/claude/hook.ts";
import { OFFERED as CLAUDE } from "../../clis/claude/offered.ts";
import { codexRelay } from "../../clis/codex/cli.ts";
import { OFFERED as CODEX } from "../../clis/codex/offered.ts";
import { hookSubcommand } from "../../core/agents/hook_subcommand.ts";
import type { Transcripts } from "../../core/agents/transcripts.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";

export const OFFERED = [CLAUDE, CODEX];

/** Those that the CLIs run. */
export const CLI_SUBCOMMANDS: Record<string, Subcommand> = {
  hook: hookSubcommand(claudeHooks),
  "codex-relay": codexRelay,
};

export async function loadTranscripts(): Promise<Record<string, Transcripts>> {
  return {
    claude: (await import("../../clis/claude/transcripts.ts")).TRANSCRIPTS,
    codex: (await import("../../clis/codex/transcripts.ts")).TRANSCRIPTS,
  };
}
