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

const PATIENCE_MS = 60_000;

/** Fails, naming `what`, rather than hang. */
export async function eventually<T>(what: string, promise: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>();
  const error = new Error(`Gave up waiting for ${what}.`);
  const timer = setTimeout(() => late.reject(error), PATIENCE_MS);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

export function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
