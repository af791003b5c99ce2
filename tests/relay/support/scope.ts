import { randomInt } from "node:crypto";
import { deadline } from "../../../lib/base/async/deadline.ts";

/** Runs a test with a scratch folder, and undoes what it started in reverse order. */
export class Scope extends AsyncDisposableStack {
  readonly folder = Deno.makeTempDirSync({ prefix: "pond-relay-" });
  #names = 0;

  constructor() {
    super();
    this.defer(() => Deno.remove(this.folder, { recursive: true }));
  }

  /** A path in the scratch folder that nothing uses yet. */
  path(name: string): string {
    return `${this.folder}/${this.#names++}-${name}`;
  }
}

export function scopedTest(name: string, body: (scope: Scope) => unknown): void {
  Deno.test(name, async () => {
    await using scope = new Scope();
    await body(scope);
  });
}

const PATIENCE_MS = 45_000;

/** Fails, naming `what`, rather than hang. */
export function eventually<T>(what: string, promise: Promise<T>): Promise<T> {
  const error = new Error(`Gave up waiting for ${what}.`);
  return deadline(promise, PATIENCE_MS, () => error);
}

/**
 * For a server that is stopped and started again. It is below the ports that the system hands out,
 * and below those of agents, so that no other socket is given it in between.
 */
export function freePort(): number {
  while (true) {
    try {
      using listener = Deno.listen({ hostname: "127.0.0.1", port: randomInt(10_000, 20_000) });
      return listener.addr.port;
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
}
