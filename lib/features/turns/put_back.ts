/** Makes a worktree's files those of a snapshot. It touches no index, branch or ignored file. */
import { lstat } from "../../base/files.ts";
import type { Git } from "../../core/git/git.ts";
import { inScratch } from "../../core/git/scratch.ts";
import type { Environment } from "../../os/platform/system.ts";
import { asListed, listOf, pathsIn, readable } from "./paths.ts";
import { REFUSALS } from "./refusals.ts";
import { notIgnored, type Snapshot, type Snapshots } from "./snapshots.ts";
import { filteredAmong, waysOn } from "./verbatim.ts";

const GITLINK = "160000";

interface Change {
  path: string;
  isNew: boolean;
  isRemoval: boolean;
  isRepository: boolean;
  /** The wanted entry, as `update-index --index-info` takes it. */
  entry: string;
}

export interface PutBack {
  target: Snapshot;
  /** Only these files. */
  only?: string[];
  /** Must save the present state for good. No file is touched before it has. */
  keep(present: Snapshot): Promise<void>;
  scratch: string;
  /** For the git that writes the files, so that the next daemon can end one that outlives this. */
  marks?: Environment;
}

export interface Outcome {
  changed: number;
  /** The paths that still differ: too large, a submodule, or a folder in the way. */
  skipped: string[];
  /** Files that were left alone as ignored ones, and that the target's rules do not ignore. */
  exposed: string[];
}

export async function putBack(
  git: Git,
  snapshots: Snapshots,
  request: PutBack,
): Promise<Outcome> {
  const { target, only, keep } = request;
  const wanted = only && new Set(only.map(asListed));
  const changesFrom = async ({ tree }: Snapshot) =>
    (await changesBetween(git, tree, target.tree)).filter(({ path }) => wanted?.has(path) ?? true);

  let present = await snapshots.take(git);
  let all = await changesFrom(present);
  // An ignored file can stand where the target has one of its own. It is kept with the rest.
  const inTheWay = await filesInTheWay(git.folder, all);
  if (inTheWay.length > 0) {
    present = await snapshots.take(git, inTheWay);
    all = await changesFrom(present);
  }
  await keep(present);

  const leftOut = [...present.leftOut, ...target.leftOut].map(asListed)
    .filter((path) => wanted?.has(path) ?? true);
  const skipped = new Set([...leftOut, ...all.filter((c) => c.isRepository).map((c) => c.path)]);
  const possible = all.filter(({ path }) =>
    !skipped.has(path) && !leftOut.some((other) => path.startsWith(`${other}/`))
  );
  return inScratch(request.scratch, async (folder) => {
    const write = await writer(git, { ...request, folder, index: snapshots.index, ...present });
    const apply = async (changes: Change[]) => {
      const blocked = await blockedAmong(git.folder, changes);
      for (const { path } of blocked) skipped.add(path);
      return write(changes.filter((change) => !blocked.has(change)));
    };
    // The target's rules come first: what they ignore was never in it, and must not be removed.
    const isRule = ({ path }: Change) => /(^|\/)\.gitignore$/.test(path);
    const rules = possible.filter(isRule);
    const before = rules.length > 0 && pathsIn(await notIgnored(git));
    const ruled = await apply(rules);
    const listed = new Set([...pathsIn(await notIgnored(git)), ...inTheWay]);
    const rest = await apply(
      possible.filter((change) =>
        !isRule(change) && (!change.isRemoval || listed.has(change.path))
      ),
    );
    const known = before && new Set([...before, ...inTheWay, ...all.map(({ path }) => path)]);
    return {
      changed: ruled + rest,
      skipped: [...skipped].map(readable),
      exposed: known ? [...listed.difference(known)].map(readable) : [],
    };
  });
}

async function changesBetween(git: Git, from: string, to: string): Promise<Change[]> {
  const flags = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
  const raw = (await git.bytes(["diff-tree", ...flags, from, to])).toString("latin1");
  return [...raw.matchAll(/:(\d+) (\d+) \w+ (\w+) (\w)\0([^\0]*)\0/g)]
    .map(([, oldMode, mode, id, status, path]) => ({
      path,
      isNew: status === "A",
      isRemoval: status === "D",
      isRepository: oldMode === GITLINK || mode === GITLINK,
      entry: `${mode} ${id}\t${path}`,
    }));
}

/** Files and links that the present snapshot lacks, at or above a path that is to be written. */
async function filesInTheWay(top: string, changes: Change[]): Promise<string[]> {
  const seen = new Set(changes.filter(({ isRemoval }) => isRemoval).map(({ path }) => path));
  const folders = new Set<string>();
  const found = [];
  for (const { path } of changes.filter(({ isNew }) => isNew)) {
    const names = path.split("/");
    for (let depth = 1; depth <= names.length; depth++) {
      const part = names.slice(0, depth).join("/");
      if (folders.has(part)) continue;
      if (seen.has(part)) break;
      const info = await lstat(`${top}/${readable(part)}`);
      if (info?.isDirectory) folders.add(part);
      else {
        seen.add(part);
        if (info) found.push(part);
        break;
      }
    }
  }
  return found;
}

/** New files whose place a folder has, with more in it than these changes remove. */
async function blockedAmong(top: string, changes: Change[]): Promise<Set<Change>> {
  const removed = new Set(changes.filter((c) => c.isRemoval).map((c) => readable(c.path)));
  async function holdsMore(folder: string): Promise<boolean> {
    for await (const { name, isDirectory } of Deno.readDir(`${top}/${folder}`)) {
      const path = `${folder}/${name}`;
      if (isDirectory ? await holdsMore(path) : !removed.has(path)) return true;
    }
    return false;
  }
  const blocked = new Set<Change>();
  for (const change of changes.filter(({ isNew }) => isNew)) {
    const path = readable(change.path);
    // Through a link that is about to go, the path would lead somewhere else.
    const isBeyond = [...path.matchAll(/\//g)].some(({ index }) =>
      removed.has(path.slice(0, index))
    );
    if (!isBeyond && (await lstat(`${top}/${path}`))?.isDirectory && await holdsMore(path)) {
      blocked.add(change);
    }
  }
  return blocked;
}

/** Its function applies changes. Git first checks that each file is still as the snapshot has it. */
async function writer(
  git: Git,
  { folder, index, tree, marks }:
    & { folder: string; index: string; tree: string }
    & Pick<
      PutBack,
      "marks"
    >,
): Promise<(changes: Change[]) => Promise<number>> {
  const copy = `${folder}/index`;
  await Deno.copyFile(index, copy);
  // Git trusts no entry as new as the index itself, so the copy must not look newer.
  const { mtime } = await Deno.stat(index);
  await Deno.utime(copy, mtime!, mtime!);
  const { usual, verbatim } = await waysOn(git, { index: copy, folder });
  const aside = { ...usual, env: { ...usual.env, GIT_INDEX_FILE: `${folder}/next` } };
  await git.text(["read-tree", tree], aside);
  // An entry as new as the index may be marked as doubtful, and is read again to be sure.
  await git.text(["update-index", "-q", "--ignore-submodules", "--refresh"], verbatim);

  return async (changes) => {
    if (changes.length === 0) return 0;
    const input = listOf(changes.map(({ entry }) => entry));
    await git.text(["update-index", "-z", "--index-info"], { ...aside, input });
    const next = await git.text(["write-tree"], aside);
    const paths = changes.map(({ path }) => path);
    const restoreModes = await rememberModes(git.folder, paths);
    // A filtered file never matches its entry byte for byte, so git could not tell that it is unchanged.
    const how = (await filteredAmong(git, paths)).size > 0 ? "--reset" : "-m";
    await git.text(["read-tree", how, "-u", "--no-recurse-submodules", tree, next], {
      ...verbatim,
      env: { ...verbatim.env, ...marks },
      causes: [[/not uptodate|would be overwritten|would lose/, REFUSALS["files-changing"]]],
    });
    const written = changes.filter(({ isRemoval }) => !isRemoval).map(({ path }) => path);
    const filtered = await filteredAmong(git, written);
    for (const path of filtered) {
      await Deno.remove(`${git.folder}/${readable(path)}`).catch(() => {});
    }
    if (filtered.size > 0) {
      const options = { ...usual, input: listOf(filtered) };
      await git.text(["checkout-index", "--force", "-z", "--stdin"], options);
    }
    await restoreModes();
    tree = next;
    return changes.length;
  };
}

/** Git knows only whether a file is executable, and would open a private one to everybody. */
async function rememberModes(top: string, paths: string[]): Promise<() => Promise<void>> {
  const modes = new Map<string, number>();
  for (const file of paths.map((path) => `${top}/${readable(path)}`)) {
    const info = await lstat(file);
    if (info?.isFile) modes.set(file, info.mode! & 0o666);
  }
  return async () => {
    for (const [file, mode] of modes) {
      const info = await Deno.realPath(file).catch(() => null) === file ? await lstat(file) : null;
      if (!info?.isFile || (info.mode! & 0o666) === mode) continue;
      await Deno.chmod(file, info.mode! & 0o100 ? mode | (mode & 0o444) >> 2 : mode);
    }
  };
}
