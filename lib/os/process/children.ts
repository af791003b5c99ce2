/** Children whose exit status some other code is waiting for. */
const awaited = new Set<number>();
let announced = Promise.withResolvers<void>();

/** Every child is announced here as it starts, so that the reaper leaves its status alone. */
export function ownChild(pid: number, exited: Promise<unknown>): void {
  awaited.add(pid);
  const forget = () => awaited.delete(pid);
  exited.then(forget, forget);
  announced.resolve();
  announced = Promise.withResolvers();
}

/** Resolves when another child is announced. */
export function nextChild(): Promise<void> {
  return announced.promise;
}

export function isAwaited(pid: number): boolean {
  return awaited.has(pid);
}

/** Signals a process, or with a negative number a group, that may have ended already. */
export function signal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch (error) {
    const expected = [Deno.errors.NotFound, Deno.errors.PermissionDenied];
    if (!expected.some((kind) => error instanceof kind)) throw error;
  }
}
