import { existsSync } from "node:fs";
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import { commitOf } from "../../core/git/repository.ts";
import {
  checkouts,
  createBranch,
  openWorktree,
  recordOf,
  type Worktree,
  writePointer,
} from "../../core/git/worktree.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive, type Manifest, recordInTransit } from "./layout.ts";
import { moveOut } from "./move.ts";
import { refill, renewIndex } from "./refill.ts";
import { copyTree } from "./trees.ts";

/** Git reads fewer again in no time. */
const MANY_FILES = 1000;
const WAS_MISSING =
  "The worktree's folder had been removed before it was archived, so only what was committed or staged is back.";
const LEFT_OUT = "Packages that the setup command had installed were left out of the archive.";
const SETUP_IS_DUE = "Resume the agent, and the project's setup command runs first.";
const NO_SETUP =
  "The project has no setup command now, so nothing installs them again. Install them in the Shell tab, or set the command in Settings before you resume the agent.";
const SETUP_IS_HIDDEN =
  "Pond cannot read the setup command now. Unlock the keyring before you resume the agent.";
const SETUP_IS_NOT_DUE = "Choose Restart agent with setup in the window to install them again.";

/**
 * Puts an archived worktree back, and does nothing if there is none. It can be cut short and run
 * again: the folder moves last, in one step, when it is whole.
 */
export async function unpack(
  host: ArchiveHost,
  agent: Agent,
  project: Git,
): Promise<void> {
  const archive = new Archive(host.home, agent);
  if (!archive.exists) return;
  let refilled = 0;
  if (existsSync(archive.files)) {
    const manifest = await archive.read();
    const path = agent.worktree;
    refilled = await refill(project, archive, manifest);
    const record = await recordOf(project, path) ??
      await putRecordBack(host, project, { agent, archive, manifest });
    await writePointer(`${archive.files}/.git`, `gitdir: ${record}`);
    if (manifest.wasMissing) {
      await (await project.at(archive.files)).text(["checkout-index", "--all", "--force"]);
    }
    if (manifest.needsSetup || manifest.wasMissing) agent.needSetup();
    if (manifest.wasMissing) agent.warn(WAS_MISSING);
    else if (manifest.needsSetup) {
      agent.warn(`${LEFT_OUT} ${await whatInstalls(host, agent)}`);
    }
  }
  await moveOut(agent, archive);
  await host.projects.inTurn(agent.record.repo, () => archive.removeRef(project));
  await archive.removeFolder();
  if (refilled < MANY_FILES) return;
  // It only saves time, so the restore stands without it.
  await openWorktree(project, agent.worktree)
    .then((git) => renewIndex(git, { [AGENT_MARK]: agent.id })).catch(() => {});
}

async function whatInstalls(host: ArchiveHost, { record }: Agent): Promise<string> {
  await host.settings.ready;
  if (host.settings.commands(record.repo).setup) {
    return record.setupDue ? SETUP_IS_DUE : SETUP_IS_NOT_DUE;
  }
  return host.settings.isHidden ? SETUP_IS_HIDDEN : NO_SETUP;
}

async function putRecordBack(
  { agents, projects }: ArchiveHost,
  project: Git,
  { agent, archive, manifest }: { agent: Agent; archive: Archive; manifest: Manifest },
): Promise<string> {
  const records = `${(await project.folders()).common}/worktrees`;
  const arriving = await recordInTransit(project, agent);
  await copyTree(archive.record, arriving, agent.id);
  await writePointer(`${arriving}/gitdir`, `${agent.worktree}/.git`);
  return projects.inTurn(agent.record.repo, async () => {
    const { branch: name, head } = manifest;
    if (name) {
      // Another agent's folder may be on its way back, after its record.
      const users = await checkouts(
        project,
        (path) => existsSync(path) || agents.all.some(({ worktree }) => worktree === path),
      );
      const branch = await branchAt(project, { name, commit: head, users });
      if (branch !== name) {
        await writePointer(`${arriving}/HEAD`, `ref: refs/heads/${branch}`);
        agent.warn(await renamedBranch(project, { from: name, to: branch, head, users }));
      }
      agent.observe(branch === name ? { branch } : { branch, madeBranch: branch });
    }
    let record = `${records}/${manifest.record}`;
    for (let number = 1; existsSync(record); number++) {
      record = `${records}/${manifest.record}${number}`;
    }
    await Deno.mkdir(records, { recursive: true });
    await Deno.rename(arriving, record);
    return record;
  });
}

async function renamedBranch(
  project: Git,
  { from, to, head, users }: { from: string; to: string; head: string; users: Worktree[] },
): Promise<string> {
  const hasMoved = await commitOf(project, `refs/heads/${from}`) !== head;
  const user = users.find(({ branch }) => branch === from);
  const why = hasMoved ? "has moved since the archive was made" : "is checked out elsewhere";
  const steps = [
    ...(user ? [`switch ${user.path} to another branch`] : []),
    `switch the agent's worktree to ${from}`,
    ...(hasMoved ? [`merge ${to} into it`] : []),
  ];
  return `The branch ${from} ${why}, so the work is back on ${to}. A pull request and its marks ` +
    `stay with ${from}. To go on there, ${steps.join(", then ")}.`;
}

/** The same branch if it is free and has not moved. Otherwise that one is left to its new user. */
async function branchAt(
  project: Git,
  { name, commit, users }: { name: string; commit: string; users: Worktree[] },
): Promise<string> {
  const inUse = new Set(users.map(({ branch }) => branch));
  for (let number = 0;; number++) {
    const branch = number === 0 ? name : `${name}-restored${number > 1 ? `-${number}` : ""}`;
    const now = await commitOf(project, `refs/heads/${branch}`);
    if (!now) await createBranch(project, branch, commit);
    if (!now || (now === commit && !inUse.has(branch))) return branch;
  }
}
