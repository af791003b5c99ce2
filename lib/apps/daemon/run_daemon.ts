/** pond-ptyd's life, from taking its lock to its exit. */
import type { Server } from "node:net";
import arg from "arg";
import { startAgent } from "../../core/agents/start.ts";
import { clearLeftovers, stopAgent } from "../../core/agents/stop.ts";
import { deadline, delay } from "../../base/async/deadline.ts";
import { revoke } from "../../os/process/own.ts";
import { runTrial } from "../doctor/trials/run_trial.ts";
import { findHome, homeAt, prepareHome } from "../../os/home.ts";
import { failureOf } from "../../protocol/connection.ts";
import { logFault, logTo, surviveRejections } from "../../base/log.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { takeLock } from "../../os/process/lock.ts";
import { adoptAndReapOrphans } from "../../os/process/orphans.ts";
import { Refusal } from "../../core/refusals.ts";
import { assemble, type Wiring } from "./assemble.ts";
import type { Daemon } from "./context.ts";
import { listen } from "./server.ts";
import { inStartLock, startDaemon, type StartReport } from "../../protocol/start_daemon.ts";
import { trimMemory } from "./trim_memory.ts";

/** Long enough for a daemon that is stopping its agents to finish. */
const LOCK_WAIT_MS = 15_000;
const STOP_TIMEOUT_MS = 10_000;

/** Prints one `StartReport`, then serves until it is told to stop. */
export async function runDaemon(wiring: Wiring, args: string[]): Promise<void> {
  if (args[0] === "--trial") return runTrial(args[1], wiring.root);
  const report = (line: StartReport) => console.log(JSON.stringify(line));
  kernel.protectMemory();
  // One fault must not take every agent down with it.
  surviveRejections("a background task");
  addEventListener("error", (event) => {
    event.preventDefault();
    logFault("an event", event.error);
  });
  try {
    await start(wiring, args);
    report({ ready: true });
  } catch (error) {
    report({ ready: false, error: failureOf(error) });
    Deno.exit(1);
  }
}

async function start(wiring: Wiring, args: string[]): Promise<void> {
  // A daemon that restarts passes these to its successor. They do no more than a shell may.
  const flags = arg({ "--resume": [String], "--window": Boolean }, {
    argv: args,
    permissive: true,
  });
  if (flags._.length > 0) throw new Refusal("bad-usage", "`pond` starts pond-ptyd when needed.");
  const named = findHome(wiring.env);
  prepareHome(named);
  const home = homeAt(Deno.realPathSync(named.root));
  prepareHome(home);
  logTo(home.log);
  const lock = await takeLock(home.daemonLock, LOCK_WAIT_MS);
  if (!lock) throw new Refusal("daemon-running");

  let stopping = false;
  const shutDown: Daemon["shutDown"] = (successor) => {
    if (stopping) return;
    stopping = true;
    stop({ daemon, server, lock, successor })
      .catch((error) => logFault("stopping", error)).finally(() => Deno.exit(0));
  };
  adoptAndReapOrphans();
  const daemon = assemble(wiring, { home, shutDown });
  daemon.loginShell.get();
  await clearLeftovers(daemon);
  const server = await listen(daemon);
  revoke("net");
  trimMemory(daemon);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => shutDown());
  }
  daemon.install.watch(() => daemon.changes.notify()).catch((error) => logFault("watching", error));

  if (flags["--window"]) daemon.window.ensureOpen().catch(() => {});
  const { signal } = new AbortController();
  for (const agent of daemon.agents.all.filter(({ id }) => flags["--resume"]?.includes(id))) {
    startAgent(daemon, agent, { asker: { key: `restart ${agent.id}`, signal } })
      .catch((error) => daemon.feed.add(agent.id, "refusal", failureOf(error).message));
  }
}

async function stop({ daemon, server, lock, successor }: {
  daemon: Daemon;
  server: Server;
  lock: Deno.FsFile;
  successor?: { root: string };
}): Promise<void> {
  const { home, agents, tabs, loginShell, install } = daemon;
  const active = agents.all.filter(({ isActive }) => isActive);

  async function stopAll(): Promise<void> {
    server.close();
    const stopped = agents.all.map((agent) => stopAgent(daemon, agent, "daemon-stopped"));
    await deadline(Promise.all(stopped), STOP_TIMEOUT_MS, () => new Error("An agent hangs."))
      .catch((error) => logFault("stopping agents", error));
    await Promise.all([...tabs.byAgent().values()].flat().map((tab) => tabs.close(tab)));
    daemon.browsers.close();
    install.removeCopy();
    // Lets the reply to the request that asked for this go out.
    await delay(0);
  }

  if (!successor) return stopAll();
  await inStartLock(home, async () => {
    await stopAll();
    lock.close();
    const args = ["--window", ...active.flatMap(({ id }) => ["--resume", id])];
    await startDaemon({ home, root: successor.root, env: loginShell.starter, args });
  });
}
