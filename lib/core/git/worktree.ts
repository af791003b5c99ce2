import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { smallText } from "../../base/files.ts";
import { realPath, withRealParents } from "../../base/paths.ts";
import { refusal, REFUSALS } from "../refusals.ts";
import type { Git, GitOptions } from "./git.ts";

export const CHECKOUT: GitOptions = {
  timeoutMs: 30 * 60_000,
  // That is how git reports a filter that ends at once.
  causes: [[/remote end hung up/, REFUSALS["git-filter"]]],
};
const ENDED_BY_COMMIT = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];
const OF_MANY_STEPS = ["BISECT_LOG", "rebase-merge", "rebase-apply", "sequencer"];
export const UNFINISHED = [...ENDED_BY_COMMIT, ...OF_MANY_STEPS];

export interface Worktree {
  path: string;
  branch: string;
}

/** Fails rather than move a branch that exists. */
export async function createBranch(project: Git, branch: string, commit: string): Promise<void> {
  await project.text(["update-ref", `refs/heads/${branch}`, commit, ""]);
}

/** To the remote's branch of the same name. `git branch -u` would refuse one that is not fetched. */
export async function setUpstream(git: Git, branch: string, remote: string): Promise<void> {
  await git.text(["config", "--local", `branch.${branch}.remote`, remote]);
  await git.text(["config", "--local", `branch.${branch}.merge`, `refs/heads/${branch}`]);
}

/** Git in a linked worktree of `project`. Any other folder is refused, whatever a record says. */
export async function openWorktree(project: Git, path: string): Promise<Git> {
  // An agent may change the `.git` file at any moment, so it is read once.
  const pointer = pointerIn(path);
  const git = await project.at(path, pointer && (realPath(pointer) ?? pointer));
  const [ours, { own, common }] = await Promise.all([project.folders(), git.folders()]);
  const isLinked = common === ours.common && own !== common && await Deno.realPath(path) === path;
  if (!isLinked || !pointer || recordedPath(own) !== path) throw refusal("foreign-worktree");
  return git;
}

/** The worktree that one of git's records under .git/worktrees is of. */
function recordedPath(record: string): string | null {
  const pointer = smallText(`${record}/gitdir`);
  return pointer && withRealParents(dirname(resolve(record, pointer.replace(/\n$/, ""))));
}

/** Git's record of the worktree at `path`, which outlasts the folder. */
export async function recordOf(project: Git, path: string): Promise<string | null> {
  const records = `${(await project.folders()).common}/worktrees`;
  const entries = await Array.fromAsync(Deno.readDir(records)).catch(() => []);
  for (const { name, isDirectory } of entries) {
    const record = `${records}/${name}`;
    if (isDirectory && recordedPath(record) === path) return record;
  }
  return null;
}

/** Writes `.git`, `gitdir` or `HEAD` anew, so that a link in its place cannot redirect the write. */
export async function writePointer(file: string, line: string): Promise<void> {
  await Deno.remove(file).catch(() => {});
  await Deno.writeTextFile(file, `${line}\n`, { createNew: true });
}

/** A linked worktree's branch, read without starting git. Null if that cannot tell. */
export function branchOnDisk(path: string): string | null {
  const record = pointerIn(path);
  return (record && smallText(`${record}/HEAD`)?.match(/^ref: refs\/heads\/(.*)/)?.[1]) ?? null;
}

/** The git folder that a linked worktree's `.git` file names. */
export function pointerIn(path: string): string | undefined {
  const record = smallText(`${path}/.git`)?.match(/^gitdir: (.*)/)?.[1];
  return record && resolve(path, record);
}

/** Git in one of the repository's `checkouts`, by git's own record of it. */
export async function openCheckout(git: Git, path: string): Promise<Git> {
  return git.at(path, await recordOf(git, path) ?? undefined);
}

/** Every checkout of the repository that exists and is on a branch. The main one is first. */
export async function checkouts(
  git: Git,
  exists: (path: string) => boolean = existsSync,
): Promise<(Worktree & { isMain: boolean })[]> {
  const blocks = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n");
  return blocks.flatMap((block, index) => {
    const path = block.match(/^worktree (.*)/)?.[1];
    const branch = block.match(/^branch refs\/heads\/(.*)/m)?.[1];
    return path && branch && exists(path) ? { path, branch, isMain: index === 0 } : [];
  });
}

/** Whether a merge, rebase or the like has stopped half way. */
export async function isMidOperation(git: Git): Promise<boolean> {
  return await unfinishedOperation(git) !== null ||
    await git.text(["ls-files", "--unmerged"]) !== "";
}

/** A "merge" is also a single cherry-pick or revert: the next commit ends it. */
export async function unfinishedOperation(git: Git): Promise<"merge" | "sequence" | null> {
  const { own } = await git.folders();
  const has = (name: string) => existsSync(`${own}/${name}`);
  return OF_MANY_STEPS.some(has) ? "sequence" : ENDED_BY_COMMIT.some(has) ? "merge" : null;
}

/** Removes a linked worktree with all that it holds, or git's record of one that is gone. */
export async function removeWorktree(project: Git, path: string): Promise<void> {
  const args = ["worktree", "remove", "--force", "--", path];
  if (existsSync(path)) {
    await project.text(args, { ...CHECKOUT, causes: [[/locked/, REFUSALS["archive-locked"]]] });
  } else await project.ask(args);
}
