/** Follows what is removed from the Pond folder while the daemon runs. */
import { rmSync } from "node:fs";
import type { Server } from "node:net";
import type { Clock } from "../../base/async/clock.ts";
import { Queue } from "../../base/async/queue.ts";
import { logFault } from "../../base/log.ts";
import type { Home } from "../../os/home.ts";
import { watchTrees } from "../../os/platform/tree_watch.ts";
import { takeLock } from "../../os/process/lock.ts";

/** Lets a removal of the whole folder finish, which a file made again in it would fail. */
const SETTLE_MS = 250;
/**
 * Not through `Deno.watchFs`, as on macOS. It opens and closes each file that has an event, which
 * drops SQLite's locks, and another reader of the database could then end the daemon.
 */
const CAN_WATCH = Deno.build.os === "linux";
/** For what sends no event: a move of a folder above, or a system that is out of watches. */
const CHECK_MS = CAN_WATCH ? 30_000 : 2000;

interface Kept {
  home: Home;
  clock: Clock;
  lock: Deno.FsFile;
  server: Server;
  /** Something is gone that cannot be made again, or another daemon has the folder. */
  onLost(): void;
}

/** Makes the socket, the lock and the scratch folder again whenever they go. */
export function keepHome({ home, clock, lock, server, onLost }: Kept) {
  const vital = [home.root, home.database, `${home.database}-wal`];
  const known = new Map([...vital, home.daemonLock, home.socket].map((path) => [path, idOf(path)]));
  const isOurs = (path: string) => idOf(path) === known.get(path);
  // The daemon gives up the right to open sockets, so it keeps a second name for this one.
  const spare = `${home.root}/.ptyd.spare`;
  const isSpareOurs = () => idOf(spare) === known.get(home.socket);
  link(home.socket, spare);
  const turns = new Queue();
  let isKept = true;
  let cancel = clock.after(CHECK_MS, check);

  async function repair(): Promise<void> {
    if (!isKept) return;
    if (!vital.every(isOurs)) return onLost();
    if (!isOurs(home.daemonLock)) {
      const taken = await takeLock(home.daemonLock, SETTLE_MS);
      if (!taken) return onLost();
      lock.close();
      lock = taken;
      known.set(home.daemonLock, idOf(home.daemonLock));
    }
    if (!isOurs(home.socket) && isSpareOurs()) link(spare, home.socket);
    if (!isOurs(home.socket)) return onLost();
    if (!isSpareOurs()) link(home.socket, spare);
    await Deno.mkdir(home.scratch, { recursive: true, mode: 0o700 });
  }

  function check(): void {
    cancel = clock.after(CHECK_MS, check);
    turns.run(repair).catch((error) => logFault("repairing the Pond folder", error));
  }

  async function watch(): Promise<void> {
    if (!CAN_WATCH) return;
    function changed(path?: string): void {
      const isRemoval = !path || (known.has(path) ? !isOurs(path) : idOf(path) === null);
      if (!isRemoval) return;
      cancel();
      cancel = clock.after(SETTLE_MS, check);
    }
    await watchTrees({ changed, failed() {} }, 1)
      .follow({ trees: [], flat: home.root, skips: () => true });
  }
  // Without it, the slow check is left.
  watch().catch(() => {});

  return {
    stopListening(): void {
      isKept = false;
      // Closing removes the path, which may be another daemon's socket by now.
      if (isOurs(home.socket)) server.close();
      if (isSpareOurs()) Deno.remove(spare).catch(() => {});
    },
    unlock: () => lock.close(),
  };
}

function link(existing: string, path: string): void {
  try {
    rmSync(path, { force: true });
    Deno.linkSync(existing, path);
  } catch {
    // The caller looks at what is there.
  }
}

function idOf(path: string): string | null {
  try {
    const { dev, ino } = Deno.statSync(path);
    return `${dev} ${ino}`;
  } catch {
    return null;
  }
}
