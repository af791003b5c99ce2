/** pond-computer's life, from taking its lock to its exit. */
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Clock } from "../lib/base/async/clock.ts";
import { deadline, delay } from "../lib/base/async/deadline.ts";
import { logFault, surviveRejections } from "../lib/base/log.ts";
import { keyringEntry } from "../lib/core/settings/keyring.ts";
import { SealedStore } from "../lib/core/settings/sealed_store.ts";
import { computerFiles } from "../lib/features/computer/files.ts";
import { refusal } from "../lib/features/computer/refusals.ts";
import { homeAt } from "../lib/os/home.ts";
import { kernel } from "../lib/os/platform/kernel.ts";
import { isOwnDaemon, runsOwnProgram } from "../lib/os/platform/own_program.ts";
import { takeLock } from "../lib/os/process/lock.ts";
import { revoke } from "../lib/os/process/own.ts";
import { isSame, listenerAt, peerOf } from "./callers.ts";
import { Computer } from "./computer.ts";
import { openDesktop } from "./desktop/open_desktop.ts";
import { type Link, linkToDaemon } from "./link.ts";
import { serveClient } from "./serve_client.ts";
import { Setting } from "./setting.ts";
import { serveTrials } from "./trials.ts";

const LINGER_MS = 2 * 60_000;
const LINK_TIMEOUT_MS = 30_000;
/** Long enough for a helper that is on its way out. */
const LOCK_WAIT_MS = 5000;
const SHUT_DOWN_MS = 2000;
const MAX_CLIENTS = 512;

interface HelperWiring {
  /** The real path of the Pond folder, or null if there is none. */
  folder: string | null;
  /** The install whose `pond` is served. */
  root: string;
  clock: Clock;
}

/** Serves until the daemon lets go of it or no client has come for a while. Returns the exit code. */
export async function runHelper({ folder, root, clock }: HelperWiring): Promise<number> {
  kernel.protectMemory();
  surviveRejections("a background task");
  const home = folder === null ? null : homeAt(folder);
  const daemon = home && listenerAt(home.socket);
  using lock = daemon && isOwnDaemon(daemon.pid, root)
    ? await takeLock(computerFiles(home).lock, LOCK_WAIT_MS)
    : null;
  if (!home || !lock) {
    console.error("pond-computer: Pond starts this when an agent uses a computer tool.");
    return 2;
  }

  const store = new SealedStore(home.sealed, keyringEntry(home.root), { readOnly: true });
  const setting = new Setting(store, home.sealed);
  const ended = Promise.withResolvers<void>();
  let link: Link | undefined;
  let computer: Promise<Computer> | null = null;
  let clients = 0;
  let cancelExit = clock.after(LINK_TIMEOUT_MS, ended.resolve);
  const linger = () => {
    cancelExit();
    if (clients === 0) cancelExit = clock.after(LINGER_MS, ended.resolve);
  };

  const openComputer = () =>
    computer ??= openDesktop().then(
      (desktop) => new Computer(desktop, link!, clock),
      (error) => {
        computer = null;
        throw error;
      },
    );

  async function openForTrial(): Promise<Computer> {
    linger();
    if (!await setting.verify()) throw refusal("computer-off");
    return openComputer();
  }

  function accept(socket: Socket): void {
    const first = peerOf(socket);
    if (!link && isSame(first, daemon)) {
      link = linkToDaemon(socket, () => isSame(peerOf(socket), daemon));
      socket.on("close", ended.resolve);
      serveTrials(link, { root, computer: openForTrial });
      return linger();
    }
    if (!link || !first) return void socket.destroy();
    const isPond = runsOwnProgram(first.pid, root, "pond");
    serveClient(socket, {
      link,
      caller: () => isPond && isSame(peerOf(socket), first) ? first : null,
      setting: {
        get isOn() {
          return setting.isOn;
        },
        async verify() {
          const wasOn = setting.isOn;
          const isOn = await setting.verify();
          if (wasOn && !isOn) ended.resolve();
          return isOn;
        },
      },
      computer: openComputer,
    });
    if (!isPond) return;
    clients++;
    linger();
    socket.on("close", () => (clients--, linger()));
  }

  const { socket } = computerFiles(home);
  await Deno.remove(socket).catch(() => {});
  const server = createServer(accept);
  server.maxConnections = MAX_CLIENTS;
  await once(server.listen(socket), "listening");
  revoke("net", "write");
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, ended.resolve);
  }

  await ended.promise;
  const stopAll = async () => {
    await (await computer?.catch(() => null))?.shutDown(refusal("computer-lost"));
    // Lets the refusals go out.
    await delay(0);
  };
  await deadline(stopAll(), SHUT_DOWN_MS, () => new Error("A call hangs."))
    .catch((error) => logFault("stopping", error));
  return 0;
}
