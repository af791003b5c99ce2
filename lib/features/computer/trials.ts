import { deadline } from "../../base/async/deadline.ts";
import { Refusal, type RefusalCode, REFUSALS } from "../../core/refusals.ts";
import type { LinkArgs } from "./link.ts";

const TRIAL_TIMEOUT_MS = 90_000;

/** Has one helper run the desktop's conformance suite. Only the helper asks, so it waits in `next`. */
export class Trials {
  #wanted = Promise.withResolvers<void>();
  #outcome: PromiseWithResolvers<string[]> | null = null;

  /** Resolves with the rules that did not hold. Callers that overlap share one trial. */
  run(): Promise<string[]> {
    if (!this.#outcome) this.#wanted.resolve();
    const { promise } = this.#outcome ??= Promise.withResolvers();
    return deadline(promise, TRIAL_TIMEOUT_MS, () => new Refusal("computer-unresponsive"));
  }

  next(): Promise<void> {
    return this.#wanted.promise;
  }

  end({ failed, refusal }: LinkArgs<"tried">): void {
    if (refusal === undefined) this.#outcome?.resolve(failed);
    else {
      const code = Object.hasOwn(REFUSALS, refusal) ? refusal as RefusalCode : "internal";
      this.#outcome?.reject(new Refusal(code));
    }
    this.#outcome = null;
    this.#wanted = Promise.withResolvers();
  }
}
