import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Clock } from "../../base/async/clock.ts";
import { mapInSlices } from "../../base/async/give_way.ts";
import { foldersAbove } from "../../base/paths.ts";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { watchTrees } from "../../os/platform/tree_watch.ts";
import type { TreeWatch } from "../../os/platform/tree_watch_api.ts";

const MAX_WATCHED_FOLDERS = 100_000;
const POLL_MS = 2000;
/** In the git folder: the branches, and the repository's own ignore rules. */
const SHARED = ["refs/heads", "refs/remotes", "reftable", "info"];

/**
 * Calls back when a worktree's files, its HEAD or a branch may have changed. Only while it cannot
 * watch all of that, it calls back at intervals instead.
 */
export class TreeWatcher {
  #watch?: TreeWatch;
  #ignored = new Set<string>();
  #next?: Git;
  #following?: Promise<void>;
  #isClosed = false;
  #hasGivenUp = false;
  #cancelPoll?: () => void;

  constructor(
    private onChange: () => void,
    private clock: Clock,
    private maxFolders = MAX_WATCHED_FOLDERS,
  ) {}

  get polls(): boolean {
    return this.#cancelPoll !== undefined;
  }

  /**
   * Call with each scan, to take in new folders and ignore rules. The scan may come first: it calls
   * back if it has begun to watch more. It never rejects.
   */
  follow(git: Git): Promise<void> {
    this.#next = git;
    return this.#following ??= this.#followAll();
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelPoll?.();
    this.#watch?.close();
  }

  async #followAll(): Promise<void> {
    for (let git; (git = this.#next);) {
      this.#next = undefined;
      await this.#follow(git).catch(() => this.#startPolling());
    }
    this.#following = undefined;
  }

  async #follow(git: Git): Promise<void> {
    if (this.#hasGivenUp) return;
    const [ignored, { own, common }] = await Promise.all([ignoredIn(git), git.folders()]);
    if (this.#isClosed) return;
    const before = this.#ignored;
    this.#ignored = ignored;
    const trees = [git.folder, ...SHARED.map((name) => join(common, name)).filter(existsSync)];
    try {
      this.#watch ??= watchTrees({
        changed: (path) => void ((path && this.#isIgnored(path)) || this.onChange()),
        failed: () => this.#giveUp(),
      }, this.maxFolders);
      const skips = (folder: string) => folder.endsWith("/.git") || ignored.has(`${folder}/`);
      await this.#watch.follow({ trees, flat: own, skips });
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) throw error;
      this.#giveUp();
    }
    if (this.#hasGivenUp) return;
    // A change to what is no longer ignored may have been passed over.
    const isBehind = this.polls || !before.isSubsetOf(ignored);
    this.#cancelPoll?.();
    this.#cancelPoll = undefined;
    if (isBehind) this.onChange();
  }

  #giveUp(): void {
    this.#hasGivenUp = true;
    this.#watch?.close();
    this.#startPolling();
  }

  #startPolling(): void {
    if (this.polls || this.#isClosed) return;
    const poll = () => {
      this.#cancelPoll = this.clock.after(POLL_MS, poll);
      this.onChange();
    };
    poll();
  }

  /** An ignored folder's own name is not, since a file or a link in its place may count. */
  #isIgnored(path: string): boolean {
    return this.#ignored.has(path) || (path !== "/" && this.#isIgnored(join(dirname(path), "/")));
  }
}

/**
 * A folder ends in a slash. Git also lists a folder that only holds ignored things, and rules that
 * ignore themselves. A change to either may count.
 */
async function ignoredIn(git: Git): Promise<Set<string>> {
  const listed = await ignoredPaths(git);
  const [above, ignored] = [new Set<string>(), new Set<string>()];
  await mapInSlices(listed, (path) => foldersAbove(path).forEach((folder) => above.add(folder)));
  await mapInSlices(listed, (entry) => {
    const path = entry.replace(/\/$/, "");
    if (!above.has(path) && basename(path) !== ".gitignore") ignored.add(`${git.folder}/${entry}`);
  });
  return ignored;
}
