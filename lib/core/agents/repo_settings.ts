import { Buffer } from "node:buffer";
import { lstat } from "../../base/files.ts";
import type { Git } from "../git/git.ts";
import type { Base } from "../git/repository.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import { includedFiles } from "../worktrees/included_files.ts";
import { personalFiles } from "../worktrees/personal_files.ts";
import { sensitiveChanges } from "../worktrees/steering/changes.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";
import { repoSettingsQuestion } from "./questions.ts";

/**
 * Whether the CLI may load the worktree's own settings. If they differ from the default
 * branch, the owner decides; a no, or no answer, rejects.
 */
export async function mayUseRepoSettings(
  { settings, sheets, steering }: LifecycleHost,
  { agent, project, worktree, defaultBase: { name, commit }, asker }: {
    agent: Agent;
    project: Git;
    worktree: Git;
    defaultBase: Base;
    asker: Asker;
  },
): Promise<boolean> {
  let included: Promise<string[]> | undefined;
  let personal: ReturnType<typeof personalFiles> | undefined;
  const isPersonal = async (path: string) =>
    (await (personal ??= personalFiles(project, agent.cli.isPersonal))).files.includes(path);
  const isOwners = async (path: string, bytes?: Uint8Array) =>
    !bytes
      ? project.setting("core.sparsecheckout") === "true" &&
        !await lstat(`${project.folder}/${path}`)
      : (await isPersonal(path) || (await (included ??= includedFiles(project))).includes(path)) &&
        Buffer.from(bytes).equals(
          await Deno.readFile(`${project.folder}/${path}`).catch(() => Buffer.of()),
        );
  // An answer covers only what the sheet showed, so the files are read again after it.
  for (;;) {
    const changes = await sensitiveChanges(worktree, { steering, commit, isOwners });
    if (!changes || changes.digest === settings.acceptedChanges(agent.id)) return true;
    agent.setStatus({ status: "needs-you", reason: "Pond asks about its changed settings." });
    const question = repoSettingsQuestion(agent.record, { ...changes, branch: name }, agent.cli);
    const answer = await sheets.ask(question, asker).catch((error) => {
      throw isRefusal(error, "cannot-ask")
        ? refusal(
          "repo-settings",
          `This tree's ${agent.cli.name} settings differ from the default branch, and no window can open to show them.`,
        )
        : error;
    });
    if (answer === "without") return false;
    if (changes.digest === null) return true;
    await settings.acceptChanges(agent.id, changes.digest);
  }
}
