/** Stages every change in a copy of the index, so that a commit holds just what was previewed. */
import { Buffer } from "node:buffer";
import { refusal } from "../refusals.ts";
import type { Git } from "./git.ts";
import { indexCopy } from "./scratch.ts";
import { CHECKOUT } from "./worktree.ts";

/**
 * Returns its tree and the paths that differ from `head`. The copy is kept in `folder`. Unlike `git add`,
 * this starts no git in a repository inside, and makes no pointer to an untracked one.
 */
export async function stageAside(
  git: Git,
  head: string,
  folder: string,
): Promise<{ tree: string; files: string[] }> {
  const options = { ...CHECKOUT, ...await indexCopy(git, folder) };
  const lists = await Promise.all([
    git.bytes(["diff-files", "-z", "--name-only", "--ignore-submodules=dirty"], options),
    git.bytes(["ls-files", "-z", "--others", "--exclude-standard"], options),
  ]);
  // As latin1, names that are not UTF-8 pass through whole.
  const paths = Buffer.concat(lists).toString("latin1").split("\0")
    .filter((path) => path && !path.endsWith("/"));
  await git.text(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    ...options,
    input: Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1"),
  });
  const tree = await git.text(["write-tree"], options);
  const args = ["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", head, tree];
  return { tree, files: await git.list(args) };
}

/** Makes that copy the worktree's index, under git's own lock. */
export async function adoptStaged(git: Git, folder: string): Promise<void> {
  const index = `${(await git.folders()).own}/index`;
  const [bytes, { mtime }] = await Promise.all([
    Deno.readFile(`${folder}/index`),
    Deno.stat(`${folder}/index`),
  ]);
  try {
    await Deno.writeFile(`${index}.lock`, bytes, { createNew: true });
    // Git trusts no entry as new as the index itself, so it must not look newer than it is.
    await Deno.utime(`${index}.lock`, mtime!, mtime!);
    await Deno.rename(`${index}.lock`, index);
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) throw refusal("git-locked");
    await Deno.remove(`${index}.lock`).catch(() => {});
    throw error;
  }
}
