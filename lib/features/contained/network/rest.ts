/** Ends a room's network services while nothing runs in it, and starts them for the next command. */
import { existsSync, rmSync } from "node:fs";
import { Queue } from "../../../base/async/queue.ts";
import { wantedMark } from "../../../core/sandbox/enter.ts";
import { isAloneInNamespace } from "../../../os/platform/listeners_linux.ts";
import { REST_AFTER_MS } from "../limits.ts";
import type { Network } from "./network.ts";

export class Rest {
  isResting = false;
  #usedAt?: number;
  #turns = new Queue();
  #wanted: string;

  /** Commands wait while the file `wait` is there. */
  constructor(private network: Network, private wait: string) {
    this.#wanted = wantedMark(wait);
  }

  /** Call it at intervals. It rejects if the network cannot start again. */
  look({ now, isBusy }: { now: number; isBusy: boolean }): Promise<void> {
    return this.#turns.run(async () => {
      const { holder } = this.network;
      if (holder === null) return;
      const isWanted = existsSync(this.#wanted);
      if (isWanted) rmSync(this.#wanted, { force: true });
      if (isBusy || isWanted || !isAloneInNamespace(holder)) {
        this.#usedAt = now;
        return await this.#wake();
      }
      // Before the room has begun, the file is there already.
      if (now - (this.#usedAt ??= now) < REST_AFTER_MS || existsSync(this.wait)) return;
      // A command leaves its mark before it looks for this file, so one of the two sees the other.
      if (!await Deno.writeTextFile(this.wait, "").then(() => true, () => false)) return;
      if (existsSync(this.#wanted)) return rmSync(this.wait, { force: true });
      this.isResting = true;
      await this.network.rest();
    });
  }

  async #wake(): Promise<void> {
    if (!this.isResting) return;
    this.isResting = false;
    await this.network.begin();
    rmSync(this.wait, { force: true });
  }
}
