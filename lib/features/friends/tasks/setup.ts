/** Included files and setup can hold secrets, so a friend's task or code gets them only by a sheet. */
import type { Agent } from "../../../core/agents/agent.ts";
import type { Git } from "../../../core/git/git.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import { includedFiles } from "../../../core/worktrees/included_files.ts";
import type { TaskHost } from "./host.ts";
import { type Setup, setupQuestion } from "./task_questions.ts";

/** What a new worktree of the owner's own would get, or null if nothing. */
export async function setupOf(
  { settings }: TaskHost,
  project: Git,
  repo = project.folder,
): Promise<Setup | null> {
  const files = await includedFiles(project);
  const command = settings.commands(repo).setup;
  return files.length > 0 || command ? { files, command } : null;
}

export function allowSetup({ settings }: TaskHost, agent: Agent): Promise<void> {
  return settings.setTaskSetup(agent.id, true);
}

export function forgetSetup({ settings }: TaskHost, agent: Agent): Promise<void> {
  return settings.setTaskSetup(agent.id, false);
}

/** Asks once for each such agent, whatever its record in the database says. */
export async function maySetUp(
  host: TaskHost,
  agent: Agent,
  { project, asker }: { project: Git; asker: Asker },
): Promise<boolean> {
  const { settings, sheets } = host;
  if (!settings.isKeptManual(agent.id) || settings.hasTaskSetup(agent.id)) return true;
  const setup = await setupOf(host, project, agent.record.repo);
  if (!setup) return true;
  if (await sheets.ask(setupQuestion(agent.record, setup), asker) !== "with") return false;
  await allowSetup(host, agent);
  return true;
}
