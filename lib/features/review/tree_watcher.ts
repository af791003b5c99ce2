import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { system } from "../../os/platform/system.ts";
import { refusal } from "./refusals.ts";

const MAX_WATCHED_FOLDERS = 20_000;

/** Calls back when a worktree's files, its HEAD or a branch may have changed. It never polls. */
export class TreeWatcher {
  #watcher?: Deno.FsWatcher;
  #watched = "";
  #ignored = new Set<string>();
  #isClosed = false;

  constructor(private onChange: () => void) {}

  /** Call before each scan, to take in new folders and ignore rules. */
  async follow(git: Git): Promise<void> {
    const [ignored, { own, common }] = await Promise.all([ignoredPaths(git), git.folders()]);
    this.#ignored = new Set(ignored.map((path) => join(git.folder, path).replace(/\/$/, "")));
    const refs = ["refs/heads", "refs/remotes", "reftable"].map((name) => join(common, name));
    const roots = [git.folder, ...refs.filter(existsSync)];
    const folders = [own, ...(system.watchesTrees ? roots : await this.#foldersIn(roots))];
    // A folder that was removed and made again is a new one to the kernel.
    const watched = (await Promise.all(folders.map(identityOf))).join("\0");
    if (this.#isClosed || watched === this.#watched) return;

    this.#watcher?.close();
    this.#watched = "";
    try {
      this.#watcher = Deno.watchFs(folders, { recursive: system.watchesTrees });
    } catch (error) {
      this.#watcher = undefined;
      if (error instanceof Deno.errors.NotFound) return this.onChange();
      throw refusal("cannot-watch");
    }
    this.#watched = watched;
    this.#listen(this.#watcher);
    // A folder made between the listing and the watch would go unseen.
    if (!system.watchesTrees) this.onChange();
  }

  close(): void {
    this.#isClosed = true;
    this.#watcher?.close();
    this.#watcher = undefined;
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
      this.#watched = "";
    }
  }

  #isIgnored(path: string): boolean {
    return this.#ignored.has(path) || (path !== "/" && this.#isIgnored(dirname(path)));
  }

  async #foldersIn(roots: string[]): Promise<string[]> {
    const folders = [...roots];
    for (const folder of folders) {
      if (folders.length > MAX_WATCHED_FOLDERS) return folders.slice(0, MAX_WATCHED_FOLDERS);
      for (
        const { name, isDirectory } of await Array.fromAsync(Deno.readDir(folder)).catch(() => [])
      ) {
        const path = `${folder}/${name}`;
        const isWanted = name !== ".git" && !name.includes("\ufffd") && !this.#ignored.has(path);
        if (isDirectory && isWanted) folders.push(path);
      }
    }
    return folders;
  }
}

async function identityOf(folder: string): Promise<string> {
  const info = await Deno.stat(folder).catch(() => null);
  return `${folder} ${info?.ino} ${info?.birthtime?.getTime()}`;
}
