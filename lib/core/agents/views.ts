/** An agent and its terminals, as callers see them. The page loads this. */
import type { AgentMode, PermissionMode } from "../settings/permission_modes.ts";
import type { PullRequestSummary } from "../git/pull_request.ts";

export const STATUSES = [
  "starting",
  "working",
  "needs-you",
  "idle",
  "failed",
  "stopped",
  "archived",
] as const;

export type Status = (typeof STATUSES)[number];

/** One that is left out is the project's. A null is the CLI's own. */
export interface Choices {
  cli?: string;
  model?: string | null;
  effort?: string | null;
  mode?: AgentMode;
  contained?: boolean;
}

/** What a project's new agents get, beside its mode. A null `cli` is the default one. */
export interface Defaults {
  cli: string | null;
  model: string | null;
  effort: string | null;
  contained: boolean;
}

export interface AgentView {
  id: string;
  title: string;
  /** The id of its agent CLI. */
  cli: string;
  /** Null leaves it to the CLI. */
  model: string | null;
  effort: string | null;
  /** These two are what it runs with, or else what its next start would give it. */
  mode: PermissionMode;
  contained: boolean;
  status: Status;
  /** Why it needs you, failed or stopped, as a sentence of Pond's own. */
  reason: string | null;
  branch: string;
  worktree: string;
  /** Where in the worktree its CLI runs. Empty at the top. */
  subfolder: string;
  /** The CLI's process, while it runs. */
  pid: number | null;
  /** The project's folder. */
  repo: string;
  /** The ref that the branch started from. */
  base: string;
  /** The first of its ten ports. */
  port: number;
  /** As GitHub last gave it. */
  pullRequest: PullRequestSummary | null;
  createdAt: string;
  statusSince: string;
  /** What Pond skipped or changed, since its latest start or restore began. */
  warnings: string[];
}

/** The kind of the terminal in which the agent's CLI runs, whichever CLI that is. */
export const MAIN_TERMINAL = "claude";

/**
 * "shell" is the owner's spare one, "extra" is one that the agent opened through `pond mcp`, and
 * "git" shows the hooks of a commit or a push.
 */
export type TerminalKind = typeof MAIN_TERMINAL | "setup" | "run" | "shell" | "extra" | "git";

export interface TerminalTab {
  /** New for each process, so a resumed agent has a new terminal. */
  id: string;
  kind: TerminalKind;
  title: string;
  running: boolean;
}

/** An agent's queued prompts, in order. */
export type QueueView = {
  id: string;
  /** The start of its text. Outside text. */
  preview: string;
  /** A sentence of Pond's own, for the next prompt and for any that is held. */
  waitsFor: string | null;
  /** Whether it goes only once someone releases it. */
  isHeld: boolean;
}[];
