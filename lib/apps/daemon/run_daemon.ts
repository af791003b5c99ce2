/** pond-ptyd's life, from taking its lock to its exit. */
import type { DatabaseSync } from "node:sqlite";
import arg from "arg";
import { deadline, delay } from "../../base/async/deadline.ts";
import { logFault, logTo, surviveRejections } from "../../base/log.ts";
import { noteCutOff } from "../../core/agents/cut_off.ts";
import type { LifecycleHost } from "../../core/agents/host.ts";
import { startAgent } from "../../core/agents/start.ts";
import { clearLeftovers, stopAgent } from "../../core/agents/stop.ts";
import { refusal } from "../../core/refusals.ts";
import { settleDatabase } from "../../core/store/database.ts";
import { findHome, homeAt, prepareHome } from "../../os/home.ts";
import { logCrashesTo } from "../../os/platform/crash_log.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { takeLock } from "../../os/process/lock.ts";
import { adoptAndReapOrphans } from "../../os/process/orphans.ts";
import { revoke } from "../../os/process/own.ts";
import { failureOf } from "../../protocol/answer.ts";
import { FAREWELL } from "../../protocol/channel.ts";
import {
  inStartLock,
  LOCK_WAIT_MS,
  startDaemon,
  type StartReport,
} from "../../protocol/start_daemon.ts";
import { assemble, type Wiring } from "./assemble.ts";
import { keepHome } from "./keep_home.ts";
import type { ShutDown } from "./own_commands.ts";
import { listen } from "./server.ts";
import { trimMemory } from "./trim_memory.ts";

const STOP_TIMEOUT_MS = 10_000;

/** Prints one `StartReport`, then serves until it is told to stop. */
export async function runDaemon(wiring: Wiring, args: string[]): Promise<void> {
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
  const flags = arg({ "--resume": [String], "--queued": [String], "--window": Boolean }, {
    argv: args,
    permissive: true,
  });
  if (flags._.length > 0) throw refusal("bad-usage", "`pond` starts pond-ptyd when needed.");
  const named = findHome(wiring.env);
  prepareHome(named);
  const home = homeAt(Deno.realPathSync(named.root));
  prepareHome(home);
  logTo(home.log);
  logCrashesTo(home.log);
  const lock = await takeLock(home.daemonLock, LOCK_WAIT_MS);
  if (!lock) throw refusal("daemon-running");

  let stopping = false;
  const shutDown: ShutDown = (successor) => {
    if (stopping) return;
    stopping = true;
    window.send(FAREWELL);
    stop({ host, database, kept, successor })
      .catch((error) => logFault("stopping", error)).finally(() => Deno.exit(0));
  };
  adoptAndReapOrphans().catch((error) => logFault("reaping", error));
  const { host, database, window, answer, launchService } = assemble(wiring, { home, shutDown });
  host.loginShell.get();
  await host.hooks.run("daemonStarting");
  await clearLeftovers(host);
  const server = await listen({ ...host, launchService }, answer);
  const kept = keepHome({ home, clock: host.clock, lock, server, onLost: () => shutDown() });
  revoke("net");
  trimMemory(host);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => shutDown());
  }
  host.install.watch(() => host.changes.notify()).catch((error) => logFault("watching", error));

  if (flags["--window"]) window.ensureOpen().catch(() => {});
  const { signal } = new AbortController();
  for (const agent of host.agents.all.filter(({ id }) => flags["--resume"]?.includes(id))) {
    const queued = flags["--queued"]?.find((word) => word.startsWith(`${agent.id},`));
    if (queued) host.queues.of(agent).vouch(queued.split(","));
    startAgent(host, agent, { asker: { key: `restart ${agent.id}`, signal } })
      .catch((error) => host.feed.add(agent.id, "refusal", failureOf(error).message));
  }
}

async function stop({ host, database, kept, successor }: {
  host: LifecycleHost;
  database: DatabaseSync;
  kept: ReturnType<typeof keepHome>;
  successor?: { root: string };
}): Promise<void> {
  const { home, hooks, agents, tabs, loginShell, install } = host;
  const active = agents.all.filter(({ isActive }) => isActive);
  const queued = Object.entries(host.queues.close()).map(([id, list]) => `--queued=${id},${list}`);

  async function stopAll(): Promise<void> {
    kept.stopListening();
    noteCutOff(host);
    const stopped = agents.all.map((agent) => stopAgent(host, agent, "daemon-stopped"));
    await deadline(Promise.all(stopped), STOP_TIMEOUT_MS, () => new Error("An agent hangs."))
      .catch((error) => logFault("stopping agents", error));
    await Promise.all([...tabs.byAgent().values()].flat().map((tab) => tabs.close(tab)));
    await hooks.run("daemonStopping");
    install.removeCopy();
    for (const agent of agents.all) if (agent.unsaved) agent.observe({});
    settleDatabase(database);
    // Lets the reply to the request that asked for this go out.
    await delay(0);
  }

  if (!successor) return stopAll();
  await inStartLock(home, async () => {
    await stopAll();
    kept.unlock();
    const args = ["--window", ...active.flatMap(({ id }) => ["--resume", id]), ...queued];
    await startDaemon({ home, root: successor.root, env: loginShell.starter, args });
  });
}
