/** Starts pond-ptyd from outside it. */
import { deadline, delay } from "../base/async/deadline.ts";
import { logFailedStart, logTo } from "../base/log.ts";
import { type Failure, Refusal } from "../base/refusal.ts";
import { lastWords } from "../base/text/last_words.ts";
import { troubleWriting } from "../base/trouble.ts";
import { type Home, openLock, prepareHome } from "../os/home.ts";
import { executable } from "../os/install/layout.ts";
import { startDetached } from "../os/platform/detach.ts";
import type { Environment } from "../os/platform/system.ts";
import { carriedEnvironment, pondEnvironment } from "../os/process/environment.ts";
import type { Calls, Channel } from "./channel.ts";
import { connectTo } from "./connect.ts";
import { refusal } from "./refusals.ts";

const START_TIMEOUT_MS = 60_000;
/** Long enough for a daemon that is stopping its agents to finish. */
export const LOCK_WAIT_MS = 15_000;
const LOCK_POLL_MS = 50;

/** The daemon's one line of output. */
export type StartReport = { ready: true } | { ready: false; error: Failure };

export interface Start {
  home: Home;
  /** The install to start from. */
  root: string;
  env: Environment;
  args?: string[];
}

/** Null when no daemon runs. One that has no socket is about to make it, or to exit. */
export async function connectIfRunning<Remote extends Calls<Remote>>(
  home: Home,
): Promise<Channel<Remote> | null> {
  for (let waited = 0; waited < LOCK_WAIT_MS; waited += LOCK_POLL_MS) {
    const client = await connectTo<Remote>(home.socket);
    if (client || !isLocked(home.daemonLock)) return client;
    await delay(LOCK_POLL_MS);
  }
  throw refusal("daemon-silent");
}

function isLocked(path: string): boolean {
  try {
    using lock = Deno.openSync(path);
    return !lock.tryLockSync(false);
  } catch {
    return false;
  }
}

/** Connects to the daemon, and starts it first if needed: once, however many callers race. */
export async function connectOrStart<Remote extends Calls<Remote>>(
  start: Start,
): Promise<Channel<Remote>> {
  const { home } = start;
  const connect = () => connectTo<Remote>(home.socket);
  const running = await connect();
  if (running) return running;
  const client = await inStartLock(
    home,
    async () => await connectIfRunning<Remote>(home) ?? await startDaemon(start).then(connect),
  );
  if (!client) throw refusal("daemon-start");
  return client;
}

export async function inStartLock<T>(home: Home, job: () => Promise<T>): Promise<T> {
  prepareHome(home);
  using lock = openLock(home.startLock);
  const turn = lock.lock(true).then(job);
  return await deadline(turn, START_TIMEOUT_MS, () => refusal("daemon-silent"));
}

/** The caller holds the start lock. */
export async function startDaemon({ home, root, env, args = [] }: Start): Promise<void> {
  const started = await startDetached({
    program: executable(root, "pond-ptyd"),
    args,
    env: pondEnvironment(env, home.root),
    privateEnv: carriedEnvironment(env),
    folder: home.root,
  });
  if ("errors" in started) {
    logTo(home.log);
    logFailedStart("the daemon", started.errors);
    throw troubleWriting(home.root) ?? refusal("daemon-start", lastWords(started.errors));
  }
  const report: StartReport = JSON.parse(started.line);
  if (!report.ready) throw new Refusal(report.error);
}
