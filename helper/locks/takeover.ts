import type { Clock } from "../../lib/base/async/clock.ts";
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { UserInput } from "../desktop/desktop.ts";
import { MAX_WAIT_MS, sleep } from "./waiting.ts";

const PAUSE_MS = 3000;

interface TakeoverNeeds {
  clock: Clock;
  userInput(): UserInput[];
  stop(whom: "driving" | "all"): void;
}

/** Turns the user's own keys and clicks into stops and pauses. */
export class Takeover {
  /** How often the user has clicked. */
  clicks = 0;
  #pausedUntil = 0;

  constructor(private host: TakeoverNeeds) {}

  /** Takes in what the user has done, and says whether agents must wait. Call it before each event. */
  check(): boolean {
    const { clock, userInput, stop } = this.host;
    for (const input of userInput()) {
      this.#pausedUntil = clock.now() + PAUSE_MS;
      if (input === "click") this.clicks++;
      if (input === "escape") stop("driving");
      if (input === "control-escape") stop("all");
    }
    return clock.now() < this.#pausedUntil;
  }

  /** Resolves once the user has left the keys and buttons alone for the length of a pause. */
  async quiet(signal: AbortSignal): Promise<void> {
    const { clock } = this.host;
    for (const start = clock.now(); this.check();) {
      if (clock.now() - start >= MAX_WAIT_MS) throw refusal("computer-owner-active");
      await sleep(clock, Math.min(PAUSE_MS, this.#pausedUntil - clock.now()), signal);
    }
    signal.throwIfAborted();
  }
}
