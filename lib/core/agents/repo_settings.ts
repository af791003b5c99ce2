import { Buffer } from "node:buffer";
import { lstat } from "../../base/files.ts";
import type { Git } from "../git/git.ts";
import { remotesOf } from "../git/remote.ts";
import { type Base, commitOf, defaultBranch } from "../git/repository.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import { includedFiles } from "../worktrees/included_files.ts";
import { personalFiles } from "../worktrees/personal_files.ts";
import type { Baseline } from "../worktrees/steering/changes.ts";
import type { Agent } from "./agent.ts";
import { arrivalAtStart, mustAsk, othersAtStart } from "./arrival.ts";
import type { LifecycleHost } from "./host.ts";
import { repoSettingsQuestion, type SetupOnOthers, setupQuestion } from "./questions.ts";

interface Start {
  agent: Agent;
  project: Git;
  worktree: Git;
  defaultBase: Base;
  /** Whether this very request made the agent. */
  isNew: boolean;
  asker: Asker;
}

/**
 * Whether the CLI may load the worktree's own settings, and whether a setup command that is due
 * may run. If the settings differ from the default branch, or either would run others' commits,
 * the owner decides on one sheet; a no, or no answer, rejects.
 */
export async function mayRunAtStart(
  host: LifecycleHost,
  start: Start,
): Promise<{ repoSettings: boolean; setup: boolean }> {
  const { settings, sheets } = host;
  const { agent, worktree: git, defaultBase: base, asker } = start;
  const repoSettings = Boolean(agent.record.repoSettings);
  const isOwners = ownersFiles(start);
  // An answer covers only what the sheet showed, so the files are read again after it.
  for (;;) {
    const found = repoSettings ? await arrivalAtStart(host, agent, { git, base, isOwners }) : null;
    const digests = found?.changes?.digests;
    const accepted = settings.acceptedChanges(agent.id);
    const isAccepted = digests &&
      (accepted.includes(digests.all) || digests.each.every((one) => accepted.includes(one)));
    const unaccepted = found && isAccepted ? { ...found, changes: null } : found;
    const arrival = unaccepted && mustAsk(unaccepted) ? unaccepted : null;
    const setup = await setupOnOthers(host, start);
    const question = arrival
      ? repoSettingsQuestion(agent.record, { ...arrival, branch: base.name, setup }, agent.cli)
      : setup && setupQuestion(agent.record, setup);
    if (!question) return { repoSettings, setup: true };

    const about = arrival ? "its repository's settings" : "its setup command";
    agent.setStatus({ status: "needs-you", reason: `Pond asks about ${about}.` });
    const answer = await sheets.ask(question, asker).catch((error) => {
      if (!isRefusal(error, "cannot-ask")) throw error;
      if (!arrival) throw refusal("setup-on-others");
      const why = arrival.changes
        ? "differ from the default branch"
        : "run commands on others' commits";
      throw refusal(
        "repo-settings",
        `This tree's ${agent.cli.name} settings ${why}, and no window can open to show them.${
          setup ? " Setup would run on others' commits too, so also pass --no-setup." : ""
        }`,
      );
    });
    if (answer === "without") return { repoSettings: repoSettings && !arrival, setup: !setup };
    if (setup) await settings.acceptForSetup(agent.record.repo, setup.others.tips);
    if (!arrival) continue;
    if (arrival.others) await settings.acceptCommits(agent.record.repo, arrival.others.tips);
    if (digests === null) return { repoSettings, setup: true };
    if (digests) await settings.acceptChanges(agent.id, [digests.all, ...digests.each]);
  }
}

/** Null unless setup is due and would run on commits of others that it has not been let run on. */
async function setupOnOthers(
  host: LifecycleHost,
  { agent, project, worktree: git, defaultBase: base, isNew }: Start,
): Promise<SetupOnOthers | null> {
  const command = agent.record.setupDue && host.settings.commands(agent.record.repo).setup;
  const head = command && await commitOf(git, "HEAD");
  if (!command || !head) return null;
  // A setup command is the owner's word to run it on the default branch, as the remote has it.
  const remote = isNew && (await remotesOf(project))?.base;
  const tip = remote && `refs/remotes/${remote}/${(await defaultBranch(project)).branch}`;
  const shared = tip && await git.ask(["merge-base", head, tip]);
  if (shared) await host.settings.acceptForSetup(agent.record.repo, [shared]);
  const trusted = host.settings.setupCommits(agent.record.repo);
  const others = await othersAtStart(host, agent, { git, base, head, trusted });
  return others && { command, others };
}

function ownersFiles({ agent, project }: Start): Baseline["isOwners"] {
  let included: Promise<string[]> | undefined;
  let personal: ReturnType<typeof personalFiles> | undefined;
  const isPersonal = async (path: string) =>
    (await (personal ??= personalFiles(project, agent.cli.isPersonal))).files.includes(path);
  return async (path: string, bytes?: Uint8Array) =>
    !bytes
      ? project.setting("core.sparsecheckout") === "true" &&
        !await lstat(`${project.folder}/${path}`)
      : (await isPersonal(path) || (await (included ??= includedFiles(project))).includes(path)) &&
        Buffer.from(bytes).equals(
          await Deno.readFile(`${project.folder}/${path}`).catch(() => Buffer.of()),
        );
}
