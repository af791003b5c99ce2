/** Writes a worktree's files as a git tree, through an index of its own. */
import { Buffer } from "node:buffer";
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { discard, lstat } from "../../base/files.ts";
import type { Git, GitOptions } from "../../core/git/git.ts";
import { indexCopy, inScratch, unhideEdits } from "../../core/git/scratch.ts";
import { MAX_CHANGED_BYTES, MAX_FILE_BYTES, MAX_LEFT_OUT } from "./limits.ts";
import { listOf, pathsIn, readable } from "./paths.ts";
import { isRefusal, refusal } from "./refusals.ts";
import { convertedAmong, filteredAmong, type Ways, waysOn } from "./verbatim.ts";

const LOOKED_AT_ONCE = 256;
const COMPARED_AT_ONCE = 4096;

export interface Snapshot {
  tree: string;
  /** Changed files that were too large or could not be read. The tree has them as they last were. */
  leftOut: string[];
}

/** What is known of the index. */
interface Known {
  tree: string | null;
  /** Wanted paths that it may lack, such as a tracked file that was deleted. */
  lacking: string[];
  /** Paths to read again, though they have not changed. */
  stale: Set<string>;
}

/** The files that git does not ignore: the tracked ones, and the others that no rule names. */
export function notIgnored(git: Git): Promise<Buffer> {
  return git.bytes(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    env: { GIT_WORK_TREE: git.folder },
  });
}

/**
 * The index remembers each file's size and times, so only changed files are read. It is a cache,
 * and is made again when it is lost. Calls must not overlap.
 */
export class Snapshots {
  readonly index: string;
  /** Holds the paths that were wanted last time. */
  #listing: string;
  #known: Known | null = null;

  constructor(private scratch: string, private folder: string) {
    this.index = `${folder}/index`;
    this.#listing = `${folder}/listing`;
  }

  /** `also` names ignored files to take in. */
  take(git: Git, also: string[] = []): Promise<Snapshot> {
    return inScratch(this.scratch, async (folder) => {
      const ways = await waysOn(git, { index: this.index, folder });
      const attempt = async () => {
        const known = this.#known && existsSync(this.index) ? this.#known : null;
        this.#known = null;
        return this.#update(git, ways, { ...known ?? await this.#seed(git, ways), also });
      };
      // A file may have changed as it was read, or git may have collected what the index names.
      return attempt().catch((error) => {
        if (isRefusal(error, "git-failed", "git-locked", "git-damaged")) return attempt();
        throw error;
      });
    });
  }

  async forget(): Promise<void> {
    this.#known = null;
    await discard(this.folder);
  }

  /** Starts from the worktree's own index, which already has most files. */
  async #seed(git: Git, { usual }: Ways): Promise<Known> {
    await this.forget();
    await Deno.mkdir(this.folder, { recursive: true });
    await indexCopy(git, this.folder);
    await git.text([
      "update-index",
      "--no-split-index",
      "--index-version",
      "4",
      "--force-write-index",
    ], usual);
    await unhideEdits(git, usual);
    const listing = await git.bytes(["ls-files", "-z"], usual);
    await Deno.writeFile(this.#listing, listing);
    return { tree: null, lacking: [], stale: new Set(await convertedAmong(git, listing)) };
  }

  async #update(
    git: Git,
    { usual, verbatim }: Ways,
    { tree, lacking, stale, also }: Known & { also: string[] },
  ): Promise<Snapshot> {
    const [listed, changed, before] = await Promise.all([
      notIgnored(git),
      git.bytes(["diff-files", "-z", "--name-only", "--ignore-submodules=dirty"], verbatim),
      Deno.readFile(this.#listing),
    ]);
    const listing = Buffer.concat([listOf(also), listed]);
    const { come, gone } = difference(
      Buffer.from(before.buffer, before.byteOffset, before.length),
      listing,
    );
    const paths = new Set([...come, ...pathsIn(changed), ...lacking, ...stale, ...also]).difference(
      gone,
    );
    // A name that ends in a slash is a repository of its own, whose files are not this one's.
    const found = await sortOut(git.folder, [...paths].filter((path) => !path.endsWith("/")));
    // Git passes over an entry that lies beyond a link which leads to itself.
    for (const link of found.links.filter((link) => listing.includes(`${link}/`, 0, "latin1"))) {
      found.others.push(...pathsIn(listing).filter((path) => path.startsWith(`${link}/`)));
    }
    const bytes = found.files.reduce((sum, [path, size]) => sum + (stale.has(path) ? 0 : size), 0);
    if (bytes > MAX_CHANGED_BYTES || found.leftOut.length > MAX_LEFT_OUT) {
      throw refusal("checkpoint-too-large");
    }

    const update = async (flags: string[], paths: string[], options: GitOptions) => {
      if (paths.length === 0) return;
      tree = null;
      const input = listOf(paths.filter((path) => !path.endsWith("/")));
      await git.text(["update-index", ...flags, "-z", "--stdin"], { ...options, input });
    };
    const files = [...found.files.map(([path]) => path), ...found.missing];
    const filtered = await filteredAmong(git, files);
    const enter = ["--add", "--remove", "--replace"];
    const reread = files.filter((path) => stale.has(path));
    await update(["--force-remove"], [...gone, ...found.others, ...reread], verbatim);
    await update(enter, files.filter((path) => !filtered.has(path)), verbatim);
    await update(enter, [...filtered], usual);
    [tree] = await Promise.all([
      tree ?? git.text(["write-tree"], usual),
      come.size + gone.size > 0 && Deno.writeFile(this.#listing, listing),
    ]);
    const { leftOut, missing, others } = found;
    this.#known = { tree, lacking: [...leftOut, ...missing, ...others], stale: new Set() };
    return { tree, leftOut: leftOut.map(readable) };
  }
}

/** `come` may have a path that was there before, under another entry. */
export function difference(before: Buffer, now: Buffer): { come: Set<string>; gone: Set<string> } {
  const most = Math.min(before.length, now.length);
  let same = 0;
  const endOf = (list: Buffer) => list.subarray(-same - COMPARED_AT_ONCE, list.length - same);
  while (same + COMPARED_AT_ONCE <= most && endOf(before).equals(endOf(now))) {
    same += COMPARED_AT_ONCE;
  }
  // Git lists the untracked files first, so most of the two lists is an end that they share.
  const cut = before.indexOf(0, before.length - same);
  const shared = before.subarray(cut === -1 ? before.length : cut + 1);
  const [old, fresh] = [before, now].map((list) =>
    new Set(pathsIn(list.subarray(0, list.length - shared.length)))
  );
  const gone = old.difference(fresh);
  // A path is listed more than once if it is in conflict, or was asked for by name.
  for (const path of gone.size > 0 ? pathsIn(shared) : []) gone.delete(path);
  return { come: fresh.difference(old), gone };
}

/** `others` are folders, pipes and whatever lies beyond a link. A name that is not UTF-8 seems missing. */
async function sortOut(top: string, paths: string[]) {
  const found = {
    files: [] as [path: string, size: number][],
    /** Those of `files` that are links. */
    links: [] as string[],
    leftOut: [] as string[],
    missing: [] as string[],
    others: [] as string[],
  };
  const isPlainFolder = new Map<string, boolean>();
  async function look(path: string): Promise<unknown> {
    const file = `${top}/${readable(path)}`;
    const folder = dirname(file);
    if (!isPlainFolder.has(folder)) isPlainFolder.set(folder, await isPlain(top, folder));
    if (!isPlainFolder.get(folder)) return found.others.push(path);
    const info = await lstat(file);
    if (!info) return found.missing.push(path);
    if (info.isSymlink) found.links.push(path);
    if (info.isSymlink || (info.isDirectory && existsSync(`${file}/.git`))) {
      return found.files.push([path, 0]);
    }
    if (!info.isFile) return found.others.push(path);
    if (info.size > MAX_FILE_BYTES || !isReadable(file)) return found.leftOut.push(path);
    found.files.push([path, info.size]);
  }
  for (let at = 0; at < paths.length; at += LOOKED_AT_ONCE) {
    await Promise.all(paths.slice(at, at + LOOKED_AT_ONCE).map(look));
  }
  return found;
}

/** Whether no link or file stands on the way down to `folder`. */
async function isPlain(top: string, folder: string): Promise<boolean> {
  if (folder === top) return true;
  return (await lstat(folder))?.isDirectory !== false && isPlain(top, dirname(folder));
}

function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT";
  }
}
