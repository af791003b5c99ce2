import type { Clock } from "../../lib/base/async/clock.ts";
import type { Desktop, Restore, Window } from "../desktop/desktop.ts";
import type { Takeover } from "./takeover.ts";
import { Turns } from "./turns.ts";

interface Turn {
  /** Whose turn it is. */
  holder: unknown;
  window: Window;
  movesPointer: boolean;
  signal: AbortSignal;
}

/** Brings one window at a time to the front, and gives the user theirs back. */
export class Foreground {
  readonly turns: Turns;
  /** A menu closes when its app loses the focus, so the app keeps it until the agent has used the menu. */
  #owed: { holder: unknown; pid: number; clicks: number; restore: Restore } | null = null;

  constructor(private desktop: Desktop, private takeover: Takeover, clock: Clock) {
    this.turns = new Turns(clock);
  }

  /** Resolves with null, and does nothing, if the user is at work. */
  run<T>({ holder, window, movesPointer, signal }: Turn, job: () => Promise<T>): Promise<T | null> {
    const { desktop, takeover } = this;
    return this.turns.run(signal, async () => {
      if (takeover.check()) return null;
      signal.throwIfAborted();
      const { clicks } = takeover;
      const restore = await desktop.rememberUser();
      try {
        await desktop.raise(window);
        return await job();
      } finally {
        const keepsFocus = !signal.aborted && this.#hasMenu(window.pid);
        const isUntouched = this.#isUntouchedSince(clicks);
        await restore({ focus: isUntouched && !keepsFocus, pointer: isUntouched && movesPointer });
        if (!this.#owed || !this.#hasMenu(this.#owed.pid) || this.#owed.clicks !== clicks) {
          await this.#repay();
        }
        if (keepsFocus) this.#owed ??= { holder, pid: window.pid, clicks, restore };
      }
    });
  }

  /** Gives the user back a focus that this holder's menu has kept. */
  async release(holder: unknown): Promise<void> {
    if (this.#owed?.holder !== holder) return;
    await this.turns.run(new AbortController().signal, () => this.#repay());
  }

  async #repay(): Promise<void> {
    const owed = this.#owed;
    this.#owed = null;
    await owed?.restore({ focus: this.#isUntouchedSince(owed.clicks), pointer: false });
  }

  #hasMenu(pid: number): boolean {
    return this.desktop.windows().some((one) => one.isMenu && one.pid === pid);
  }

  /** A user who has clicked has chosen where to be. */
  #isUntouchedSince(clicks: number): boolean {
    this.takeover.check();
    return this.takeover.clicks === clicks;
  }
}
