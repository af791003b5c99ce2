import { changeOfStatus, statusAndWarnings } from "../../core/agents/status_subcommand.ts";
import type { ArchiveCalls } from "./daemon.ts";

export const ARCHIVE_SUBCOMMANDS = {
  archive: changeOfStatus<ArchiveCalls>(
    "agent.archive",
    "Stop an agent and put its worktree away, losing nothing",
  ),
  restore: changeOfStatus<ArchiveCalls>(
    "agent.restore",
    "Bring an archived agent's worktree back as it was",
    statusAndWarnings,
  ),
};
