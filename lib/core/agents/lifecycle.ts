import { createAgent } from "./create.ts";
import type { LifecycleHost } from "./host.ts";
import { readyWorktree } from "./ready_worktree.ts";
import { readyToStart, startAgent } from "./start.ts";
import { stopAgent, withNothingRunning } from "./stop.ts";

/** The steps of an agent's life, for those who need no more than to ask for them. */
export function lifecycleOf(host: LifecycleHost) {
  return {
    create: createAgent.bind(null, host),
    /** Throws if no agent of the project's default CLI could start now. */
    readyToStart: (repo: string) =>
      readyToStart(host, host.clis.stored(host.projects.defaults(repo).cli)),
    readyWorktree: readyWorktree.bind(null, host),
    start: startAgent.bind(null, host),
    stop: stopAgent.bind(null, host),
    withNothingRunning: withNothingRunning.bind(null, host),
  };
}

export type Lifecycle = ReturnType<typeof lifecycleOf>;
