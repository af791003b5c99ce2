/** Stages every change in a copy of the index, so that a commit holds just what was previewed. */
import { Buffer } from "node:buffer";
import { refusal } from "../refusals.ts";
import type { Git, GitOptions } from "./git.ts";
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
  return { tree, files: await changedPaths(git, head, tree) };
}

export function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return git.list(["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", from, to]);
}

/** The index's entries, as `git ls-files --stage` gives them, in latin1. */
export async function indexEntries(git: Git): Promise<string[]> {
  return (await git.bytes(["ls-files", "-z", "--stage"])).toString("latin1").split("\0").filter(
    Boolean,
  );
}

/** In the copy, gives `paths` what `entries` have for them, or nothing. Returns its tree. */
export async function resetStaged(
  git: Git,
  folder: string,
  { paths, entries }: { paths: string[]; entries: string[] },
): Promise<string> {
  const options = onCopy(folder);
  const pathOf = (entry: string) => entry.slice(entry.indexOf("\t") + 1);
  const wanted = new Set(paths);
  const among = (all: string[]) =>
    all.filter((entry) => wanted.has(Buffer.from(pathOf(entry), "latin1").toString()));
  const staged = await git.bytes(["ls-files", "-z", "--stage"], options);
  const lines = [
    // A mode of 0 removes the entry.
    ...among(staged.toString("latin1").split("\0")).map((entry) => entry.replace(/^\d+/, "0")),
    ...among(entries),
  ];
  const input = Buffer.from(lines.map((line) => `${line}\0`).join(""), "latin1");
  await git.text(["update-index", "-z", "--index-info"], { ...options, input });
  return git.text(["write-tree"], options);
}

/** Options under which git takes the copy for the index, and for nothing else. */
export function onCopy(folder: string): Required<Pick<GitOptions, "env" | "config">> {
  return { env: { GIT_INDEX_FILE: `${folder}/index` }, config: [["core.splitIndex", "false"]] };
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
