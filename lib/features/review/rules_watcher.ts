import type { Clock } from "../../base/async/clock.ts";
import type { Git } from "../../core/git/git.ts";
import { configFiles, rulesFile } from "../../core/git/users_files.ts";

const POLL_MS = 1000;

/**
 * Calls back when a file outside the worktree that decides what a diff holds has changed. It polls,
 * since these are few, and are often links or in folders that do not exist yet.
 */
export class RulesWatcher {
  #stamps = new Map<string, string>();
  #cancel?: () => void;
  #isClosed = false;

  constructor(private onChange: () => void, private clock: Clock) {}

  /** Call before each scan, and wait for it. */
  async follow(git: Git): Promise<void> {
    const rules = [rulesFile(git, "ignore"), rulesFile(git, "attributes")];
    for (const file of [...rules, ...await configFiles(git)]) {
      if (!this.#stamps.has(file)) this.#stamps.set(file, await stampOf(file));
    }
    if (!this.#cancel) this.#lookLater();
  }

  close(): void {
    this.#isClosed = true;
    this.#cancel?.();
  }

  #lookLater(): void {
    if (this.#isClosed) return;
    this.#cancel = this.clock.after(POLL_MS, async () => {
      for (const [file, before] of this.#stamps) {
        const now = await stampOf(file);
        this.#stamps.set(file, now);
        if (now !== before) this.onChange();
      }
      this.#lookLater();
    });
  }
}

async function stampOf(file: string): Promise<string> {
  const info = await Deno.stat(file).catch(() => null);
  return JSON.stringify(info && [info.ino, info.size, info.mtime, info.ctime]);
}
