import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import { whileBusy } from "../model/busy.ts";
import { attempt, note } from "../model/toasts.ts";

export function archiveAction({ id, title }: AgentState): Action {
  const archive = async () => {
    await call("agent.archive", { id });
    note(`Archived “${visible(title)}”. Restore it from Worktrees.`);
  };
  const run = () => attempt(whileBusy(id, "Archiving…", archive));
  return { id: "archive", label: "Archive agent", icon: "archive", run };
}

export function restoreAction({ id }: AgentState): Action {
  const run = () => attempt(whileBusy(id, "Restoring…", () => call("agent.restore", { id })));
  return { id: "restore", label: "Restore agent", icon: "refresh", run };
}

export function deleteAction({ id }: AgentState): Action {
  const run = () => attempt(whileBusy(id, "Deleting…", () => call("agent.delete", { id })));
  return { id: "delete", label: "Delete agent…", icon: "trash", run };
}
