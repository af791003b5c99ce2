import { delay } from "../../../base/async/deadline.ts";
import { Queue } from "../../../base/async/queue.ts";
import { BLOCK_MEMORY_MS, BLOCK_REST_MS } from "../limits.ts";
import { isLocalhost } from "../origin.ts";
import type { OriginVerdict } from "../origin_guard.ts";

export type Admit = (origin: string, resolved?: string[]) => Promise<OriginVerdict>;

/**
 * Asks the daemon about origins at a pace that it can bear. A question about localhost makes it
 * read the kernel's socket table, and a page may try one port after another without end.
 */
export class Admissions {
  /** Questions that are on their way, and recent blocks. */
  #shared = new Map<string, Promise<OriginVerdict>>();
  #local = new Queue();

  constructor(private admit: Admit) {}

  of(url: URL, resolved?: string[]): Promise<OriginVerdict> {
    const key = [url.origin, resolved?.toSorted()].join(" ");
    const known = this.#shared.get(key);
    if (known) return known;
    const ask = () => this.admit(url.origin, resolved);
    const verdict = isLocalhost(url) || resolved ? this.#inTurn(ask) : ask();
    const drop = () => this.#shared.get(key) === verdict && this.#shared.delete(key);
    verdict.then(
      ({ verdict }) => verdict === "ask" ? setTimeout(drop, BLOCK_MEMORY_MS) : drop(),
      drop,
    );
    this.#shared.set(key, verdict);
    return verdict;
  }

  forget(): void {
    this.#shared.clear();
  }

  #inTurn(ask: () => Promise<OriginVerdict>): Promise<OriginVerdict> {
    return new Promise((resolve, reject) => {
      this.#local.run(async () => {
        const answer = await ask();
        resolve(answer);
        if (answer.verdict === "ask") await delay(BLOCK_REST_MS);
      }).catch(reject);
    });
  }
}
