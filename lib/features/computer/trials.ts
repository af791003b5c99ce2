import { deadline } from "../../base/async/deadline.ts";
import type { LinkArgs } from "./link.ts";
import { refusal, type RefusalCode, REFUSALS } from "./refusals.ts";

const TRIAL_TIMEOUT_MS = 90_000;

/** Has one helper run the desktop's conformance suite. Only the helper asks, so it waits in `next`. */
export class Trials {
  #wanted = Promise.withResolvers<void>();
  #outcome: PromiseWithResolvers<string[]> | null = null;

  /** Resolves with the rules that did not hold. Callers that overlap share one trial. */
  run(): Promise<string[]> {
    if (!this.#outcome) this.#wanted.resolve();
    const { promise } = this.#outcome ??= Promise.withResolvers();
    return deadline(promise, TRIAL_TIMEOUT_MS, () => refusal("computer-unresponsive"));
  }

  next(): Promise<void> {
    return this.#wanted.promise;
  }

  end({ failed, refusal: named }: LinkArgs<"tried">): void {
    if (named === undefined) this.#outcome?.resolve(failed);
    else {
      const code = Object.hasOwn(REFUSALS, named) ? named as RefusalCode : "internal";
      this.#outcome?.reject(refusal(code));
    }
    this.#outcome = null;
    this.#wanted = Promise.withResolvers();
  }
}
