import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname } from "node:path";
import { lstat, makeParents, setAside } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { readBlobs } from "../../core/git/blobs.ts";
import type { Git } from "../../core/git/git.ts";
import { commitOf } from "../../core/git/repository.ts";
import { checkouts, createBranch, recordOf, writePointer } from "../../core/git/worktree.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive, type Manifest, recordInTransit } from "./layout.ts";
import { refusal, REFUSALS } from "./refusals.ts";

export const COPY_EXACTLY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
const BATCH_BYTES = 32 * 1024 * 1024;

/**
 * Puts an archived worktree back, and does nothing if there is none. It can be cut short and run
 * again: the folder moves last, in one step, when it is whole.
 */
export async function unpack(
  { home }: ArchiveHost,
  agent: Agent,
  project: Git,
): Promise<void> {
  const archive = new Archive(home, agent);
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
    if (await lstat(path)) {
      await setAside(path);
      agent.warn(
        "Something had made the worktree's folder again. It was moved to a .leftover folder beside it.",
      );
    }
    await Deno.mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await Deno.rename(archive.files, path);
  }
  await archive.remove(project);
}

async function refill(project: Git, archive: Archive, dropped: Manifest["dropped"]): Promise<void> {
  const draft = `${archive.folder}/draft`;
  for (let start = 0, end = 0; start < dropped.length; start = end) {
    for (let bytes = 0; end < dropped.length && bytes < BATCH_BYTES; end++) {
      bytes += dropped[end].size;
    }
    const batch = dropped.slice(start, end);
    const blobs = await readBlobs(project, batch.map(({ id }) => id), REFUSALS["archive-damaged"]);
    for (const [index, { path, mode, mtime }] of batch.entries()) {
      if (!await makeParents(archive.files, path)) throw refusal("archive-damaged");
      if (await lstat(`${archive.files}/${path}`)) continue;
      await Deno.remove(draft).catch(() => {});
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
  await cp(archive.record, arriving, COPY_EXACTLY);
  await writePointer(`${arriving}/gitdir`, `${agent.worktree}/.git`);
  if (manifest.branch) {
    const branch = await branchAt(project, { name: manifest.branch, commit: manifest.head });
    if (branch !== manifest.branch) {
      await writePointer(`${arriving}/HEAD`, `ref: refs/heads/${branch}`);
    }
    agent.observe(branch === manifest.branch ? { branch } : { branch, madeBranch: branch });
  }
  await Deno.mkdir(records, { recursive: true });
  await Deno.rename(arriving, record);
  return record;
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
