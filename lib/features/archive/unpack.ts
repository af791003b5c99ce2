import { existsSync } from "node:fs";
import { lstat, makeParents } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { mayHideSetup } from "../../core/agents/start.ts";
import { readBlobs } from "../../core/git/blobs.ts";
import type { Git } from "../../core/git/git.ts";
import { commitOf } from "../../core/git/repository.ts";
import { checkouts, createBranch, recordOf, writePointer } from "../../core/git/worktree.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive, type Manifest, recordInTransit } from "./layout.ts";
import { moveOut } from "./move.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { copyTree, removeTree } from "./trees.ts";

const BATCH_BYTES = 32 * 1024 * 1024;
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
  if (existsSync(archive.files)) {
    const manifest = await archive.read();
    const path = agent.worktree;
    await refill(project, archive, manifest.dropped);
    const record = await recordOf(project, path) ??
      await putRecordBack(project, { agent, archive, manifest });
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
  await archive.remove(project);
}

async function whatInstalls(host: ArchiveHost, { record }: Agent): Promise<string> {
  await host.settings.ready;
  if (host.settings.commands(record.repo).setup) {
    return record.setupDue ? SETUP_IS_DUE : SETUP_IS_NOT_DUE;
  }
  return mayHideSetup(host) ? SETUP_IS_HIDDEN : NO_SETUP;
}

async function refill(project: Git, archive: Archive, dropped: Manifest["dropped"]): Promise<void> {
  const draft = archive.spare;
  for (let start = 0, end = 0; start < dropped.length; start = end) {
    for (let bytes = 0; end < dropped.length && bytes < BATCH_BYTES; end++) {
      bytes += dropped[end].size;
    }
    const batch = dropped.slice(start, end);
    const blobs = await readBlobs(project, batch.map(({ id }) => id), REFUSALS["archive-damaged"]);
    for (const [index, { path, mode, mtime }] of batch.entries()) {
      if (!await makeParents(archive.files, path)) throw refusal("archive-damaged");
      if (await lstat(`${archive.files}/${path}`)) continue;
      await removeTree(draft);
      await Deno.writeFile(draft, blobs[index], { createNew: true });
      await Deno.chmod(draft, mode & 0o777);
      await Deno.utime(draft, new Date(mtime), new Date(mtime));
      await Deno.rename(draft, `${archive.files}/${path}`);
    }
  }
}

async function putRecordBack(
  project: Git,
  { agent, archive, manifest }: { agent: Agent; archive: Archive; manifest: Manifest },
): Promise<string> {
  const records = `${(await project.folders()).common}/worktrees`;
  let record = `${records}/${manifest.record}`;
  for (let number = 1; existsSync(record); number++) {
    record = `${records}/${manifest.record}${number}`;
  }
  const arriving = await recordInTransit(project, agent);
  await copyTree(archive.record, arriving, agent.id);
  await writePointer(`${arriving}/gitdir`, `${agent.worktree}/.git`);
  if (manifest.branch) {
    const branch = await branchAt(project, { name: manifest.branch, commit: manifest.head });
    if (branch !== manifest.branch) {
      await writePointer(`${arriving}/HEAD`, `ref: refs/heads/${branch}`);
      agent.warn(await renamedBranch(project, { ...manifest, from: manifest.branch, to: branch }));
    }
    agent.observe(branch === manifest.branch ? { branch } : { branch, madeBranch: branch });
  }
  await Deno.mkdir(records, { recursive: true });
  await Deno.rename(arriving, record);
  return record;
}

async function renamedBranch(
  project: Git,
  { from, to, head }: { from: string; to: string; head: string },
): Promise<string> {
  const hasMoved = await commitOf(project, `refs/heads/${from}`) !== head;
  const user = (await checkouts(project)).find(({ branch }) => branch === from);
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
  { name, commit }: { name: string; commit: string },
): Promise<string> {
  const inUse = new Set((await checkouts(project)).map(({ branch }) => branch));
  for (let number = 0;; number++) {
    const branch = number === 0 ? name : `${name}-restored${number > 1 ? `-${number}` : ""}`;
    const now = await commitOf(project, `refs/heads/${branch}`);
    if (!now) await createBranch(project, branch, commit);
    if (!now || (now === commit && !inUse.has(branch))) return branch;
  }
}
