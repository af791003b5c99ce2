/** Tells features when an agent's turn is about to begin, has begun and has ended. */
import type { Clock } from "../../base/async/clock.ts";
import { logFault } from "../../base/log.ts";
import type { Status } from "./views.ts";

/** How long a prompt, a stop or a wait is held for the features. */
export const MAX_HOLD_MS = 60_000;
/** One prompt can be announced twice: by Pond as it submits it, and by the CLI's hook. */
const SAME_PROMPT_MS = 5000;

export interface AboutTurn {
  /** Known to have had no prompt: a CLI also says that it works on a command such as `/model`. */
  isCommand: boolean;
}

export type TurnHook = "beforeTurn" | "turnStarted" | "turnEnded";

/**
 * A turn lasts from when an agent begins to work until it is idle, has failed or has stopped. A
 * dialog does not end it. The hooks run one at a time, in the order of what happened.
 */
export class Turn {
  #isOpen = false;
  #announcedAt: number | null = null;
  /** Whether the CLI's hooks reach Pond, and whether one has held a prompt for this turn. */
  #heard = { hook: false, prompt: false };
  #hooks: Promise<unknown> = Promise.resolve();

  constructor(
    private host: {
      clock: Clock;
      run(hook: TurnHook, about: AboutTurn): Promise<unknown>;
      onLate(): void;
    },
  ) {}

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** For any hook of a CLI that `holdsPrompts`. */
  hearHook(): void {
    this.#heard.hook = true;
  }

  /** Await this before anything that may start a turn. `isRepeat` is for the CLI's own hook. */
  async announce({ isRepeat = false } = {}): Promise<void> {
    this.#heard.prompt ||= isRepeat;
    const now = this.host.clock.now();
    const isKnown = isRepeat && now - (this.#announcedAt ?? -Infinity) < SAME_PROMPT_MS;
    if (!this.#isOpen && !isKnown) {
      this.#announcedAt = now;
      this.#call("beforeTurn");
    }
    if (!await this.settled()) this.host.onLate();
  }

  /** Whether the hooks for all that has happened so far were done in time. Never rejects. */
  settled(): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = this.host.clock.after(MAX_HOLD_MS, () => resolve(false));
      this.#hooks.then(() => {
        cancel();
        resolve(true);
      });
    });
  }

  follow(status: Status): void {
    if (status === "needs-you" || status === "starting") return;
    if (status === "stopped" || status === "archived") {
      this.#announcedAt = null;
      this.#heard.hook = false;
    }
    if (this.#isOpen === (status === "working")) return;
    this.#isOpen = !this.#isOpen;
    if (this.#isOpen && this.#announcedAt === null) this.#call("beforeTurn");
    this.#announcedAt = null;
    this.#call(this.#isOpen ? "turnStarted" : "turnEnded");
    this.#heard.prompt &&= this.#isOpen;
  }

  #call(hook: TurnHook): void {
    const isCommand = this.#heard.hook && !this.#heard.prompt;
    this.#hooks = this.#hooks.then(() => this.host.run(hook, { isCommand }))
      .catch((error) => logFault(hook, error));
  }
}
