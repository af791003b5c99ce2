import type { Git } from "../git/git.ts";
import { defaultBranch } from "../git/repository.ts";
import { isRefusal, Refusal } from "../refusals.ts";
import { sensitiveChanges } from "../sensitive/changes.ts";
import { repoSettingsQuestion } from "../sheets/questions.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Agent } from "./agent.ts";
import type { Parts } from "./parts.ts";

/**
 * Whether Claude Code may load the worktree's own settings. If they differ from the default
 * branch, the owner decides; a no, or no answer, rejects.
 */
export async function mayUseRepoSettings(
  { settings, sheets }: Parts,
  { agent, project, worktree, asker }: { agent: Agent; project: Git; worktree: Git; asker: Asker },
): Promise<boolean> {
  const { name, commit } = await defaultBranch(project);
  // An answer covers only what the sheet showed, so the files are read again after it.
  for (;;) {
    const changes = await sensitiveChanges(worktree, commit);
    if (!changes || changes.digest === settings.acceptedChanges(agent.id)) return true;
    agent.stand({ status: "needs-you", reason: "Pond asks about its changed settings." });
    const question = repoSettingsQuestion(agent.record, { ...changes, branch: name });
    const answer = await sheets.ask(question, asker).catch((error) => {
      throw isRefusal(error, "cannot-ask") ? new Refusal("repo-settings") : error;
    });
    if (answer === "without") return false;
    if (changes.digest === null) return true;
    await settings.acceptChanges(agent.id, changes.digest);
  }
}
