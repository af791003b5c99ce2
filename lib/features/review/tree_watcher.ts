import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Clock } from "../../base/async/clock.ts";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { system } from "../../os/platform/system.ts";

const MAX_WATCHED_FOLDERS = 20_000;
const POLL_MS = 3000;

/**
 * Calls back when a worktree's files, its HEAD or a branch may have changed. Only if the system
 * cannot watch all of that, it calls back a while after each `follow` instead.
 */
export class TreeWatcher {
  #watcher?: Deno.FsWatcher;
  #watched = "";
  #ignored = new Set<string>();
  #isClosed = false;
  #polls = false;
  #cancelPoll?: () => void;

  constructor(
    private onChange: () => void,
    private clock: Clock,
    private maxFolders = MAX_WATCHED_FOLDERS,
  ) {}

  /** Call before each scan, to take in new folders and ignore rules. */
  async follow(git: Git): Promise<void> {
    this.#cancelPoll?.();
    const isWatched = !this.#polls && await this.#watch(git).catch(() => false);
    if (!isWatched && !this.#isClosed) this.#cancelPoll = this.clock.after(POLL_MS, this.onChange);
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelPoll?.();
    this.#unwatch();
  }

  #unwatch(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#watched = "";
  }

  /** False if a change could go unseen. */
  async #watch(git: Git): Promise<boolean> {
    const [ignored, { own, common }] = await Promise.all([ignoredPaths(git), git.folders()]);
    this.#ignored = new Set(ignored.map((path) => join(git.folder, path).replace(/\/$/, "")));
    const refs = ["refs/heads", "refs/remotes", "reftable"].map((name) => join(common, name));
    const roots = [git.folder, ...refs.filter(existsSync)];
    const inside = system.watchesTrees ? roots : await this.#foldersIn(roots);
    if (!inside) return this.#giveUp();
    const folders = [own, ...inside];
    // A folder that was removed and made again is a new one to the kernel.
    const watched = (await Promise.all(folders.map(identityOf))).join("\0");
    if (this.#isClosed || watched === this.#watched) return true;

    this.#unwatch();
    try {
      this.#watcher = Deno.watchFs(folders, { recursive: system.watchesTrees });
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) return this.#giveUp();
      this.onChange();
      return false;
    }
    this.#watched = watched;
    this.#listen(this.#watcher);
    // A folder made between the listing and the watch would go unseen.
    if (!system.watchesTrees) this.onChange();
    return true;
  }

  #giveUp(): false {
    this.#unwatch();
    this.#polls = true;
    return false;
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    try {
      for await (const { kind, paths } of watcher) {
        if (
          kind !== "access" && !(paths.length > 0 && paths.every((path) => this.#isIgnored(path)))
        ) {
          this.onChange();
        }
      }
    } catch {
      if (watcher !== this.#watcher) return;
      this.#giveUp();
      this.onChange();
    }
  }

  #isIgnored(path: string): boolean {
    return this.#ignored.has(path) || (path !== "/" && this.#isIgnored(dirname(path)));
  }

  /** Null if they are too many, or one has a name that is not UTF-8. */
  async #foldersIn(roots: string[]): Promise<string[] | null> {
    const folders = [...roots];
    for (const folder of folders) {
      if (folders.length > this.maxFolders) return null;
      for (
        const { name, isDirectory } of await Array.fromAsync(Deno.readDir(folder)).catch(() => [])
      ) {
        const path = `${folder}/${name}`;
        if (!isDirectory || name === ".git" || this.#ignored.has(path)) continue;
        if (name.includes("\ufffd")) return null;
        folders.push(path);
      }
    }
    return folders;
  }
}

async function identityOf(folder: string): Promise<string> {
  const info = await Deno.stat(folder).catch(() => null);
  return `${folder} ${info?.ino} ${info?.birthtime?.getTime()}`;
}
