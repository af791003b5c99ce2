import { delay } from "../../../lib/base/async/deadline.ts";

const KEYS = 600;
const WARM_UP = 100;
const KEY = "z";

/** Types keys one after another, and times each until the terminal's output holds it. */
export class Typist {
  #echoed = () => {};

  /** Takes the terminal's output. */
  see(output: Uint8Array): void {
    if (output.includes(KEY.charCodeAt(0))) this.#echoed();
  }

  async time(type: (key: string) => void): Promise<number[]> {
    const times: number[] = [];
    for (let count = 0; count < WARM_UP + KEYS; count++) {
      await delay(5 + count % 10);
      const start = performance.now();
      await new Promise<void>((resolve) => {
        this.#echoed = resolve;
        type(KEY);
      });
      times.push(performance.now() - start);
    }
    return times.slice(WARM_UP);
  }
}
