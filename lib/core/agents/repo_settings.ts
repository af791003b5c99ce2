import { Buffer } from "node:buffer";
import { lstat } from "../../base/files.ts";
import type { Git } from "../git/git.ts";
import type { Base } from "../git/repository.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import { includedFiles } from "../worktrees/included_files.ts";
import { personalFiles } from "../worktrees/personal_files.ts";
import type { Agent } from "./agent.ts";
import { arrivalAtStart, mustAsk } from "./arrival.ts";
import type { LifecycleHost } from "./host.ts";
import { repoSettingsQuestion } from "./questions.ts";

/**
 * Whether the CLI may load the worktree's own settings. If they differ from the default
 * branch, or would run others' commits, the owner decides; a no, or no answer, rejects.
 */
export async function mayUseRepoSettings(
  host: LifecycleHost,
  { agent, project, worktree, defaultBase: base, asker }: {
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
  const { settings, sheets } = host;
  // An answer covers only what the sheet showed, so the files are read again after it.
  for (;;) {
    const found = await arrivalAtStart(host, agent, { git: worktree, base, isOwners });
    const digests = found.changes?.digests;
    const accepted = settings.acceptedChanges(agent.id);
    const isAccepted = digests &&
      (accepted.includes(digests.all) || digests.each.every((one) => accepted.includes(one)));
    const arrival = isAccepted ? { ...found, changes: null } : found;
    if (!mustAsk(arrival)) return true;
    agent.setStatus({ status: "needs-you", reason: "Pond asks about its repository's settings." });
    const question = repoSettingsQuestion(
      agent.record,
      { ...arrival, branch: base.name },
      agent.cli,
    );
    const answer = await sheets.ask(question, asker).catch((error) => {
      if (!isRefusal(error, "cannot-ask")) throw error;
      const why = arrival.changes
        ? "differ from the default branch"
        : "run commands on others' commits";
      throw refusal(
        "repo-settings",
        `This tree's ${agent.cli.name} settings ${why}, and no window can open to show them.`,
      );
    });
    if (answer === "without") return false;
    if (arrival.others) await settings.acceptCommits(agent.record.repo, arrival.others.tips);
    if (digests === null) return true;
    if (digests) await settings.acceptChanges(agent.id, [digests.all, ...digests.each]);
  }
}
