import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { Queue } from "../../base/async/queue.ts";
import { logFault } from "../../base/log.ts";
import { realPath, withRealParents } from "../../base/paths.ts";
import type { Failure } from "../../base/refusal.ts";
import { RefName } from "../../base/text/checked.ts";
import { visible } from "../../base/text/visible.ts";
import type { Home } from "../../os/home.ts";
import { failureOf } from "../../protocol/answer.ts";
import { branchOnDisk } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";
import { nearestMode, type PermissionMode } from "../settings/permission_modes.ts";
import type { Settings } from "../settings/settings.ts";
import {
  type AgentRecord,
  type AgentRecords,
  type Ending,
  pullRequestIn,
} from "../store/agent_records.ts";
import type { Feed } from "../store/feed.ts";
import type { AgentCli, LaunchPlan } from "./agent_cli.ts";
import type { Clis } from "./clis.ts";
import type { HookList, HooksOf } from "./hooks.ts";
import type { Run } from "./run.ts";
import { LIMITED, type StatusAndReason } from "./status.ts";
import { Turn } from "./turn.ts";
import type { AgentView, Choices, Status } from "./views.ts";

const MAX_WARNINGS = 20;
const MAX_WARNING_LENGTH = 2000;

function endedAs(
  ending: Ending,
  { name, oldestVersion, updateCommand }: AgentCli,
): StatusAndReason {
  const states: Record<Ending, StatusAndReason> = {
    "stopped": { status: "stopped", reason: null },
    "exited": { status: "stopped", reason: `${name} exited.` },
    "daemon-stopped": { status: "stopped", reason: "It stopped with Pond's daemon." },
    "crashed": { status: "failed", reason: `${name} ended with an error or was killed.` },
    "archived": { status: "archived", reason: null },
    "setup-failed": {
      status: "failed",
      reason: "The setup command failed. Resume to try it again.",
    },
    "outdated": {
      status: "failed",
      reason: `${name} failed, and is older than ${oldestVersion}. Run \`${updateCommand}\`.`,
    },
  };
  return states[ending];
}

const SAVE_AGAIN_MS = 2000;
const LATE =
  "A turn began before its checkpoint was done, so that checkpoint may hold some of the turn's changes.";

export const FEED_WORDS: Record<Status, string> = {
  "starting": "Starting.",
  "working": "Working.",
  "needs-you": "Needs you.",
  "idle": "Idle.",
  "failed": "Failed.",
  "stopped": "Stopped.",
  "archived": "Archived.",
};

/** What an agent has while its CLI runs. */
export interface Live {
  run: Run;
  plan: LaunchPlan;
  /** What it started in. A CLI reads its mode only then. */
  mode: PermissionMode;
  /** Holds the session's files. */
  folder: string;
  /** Resolves once all that it started is gone. */
  ended: Promise<void>;
  stopping?: Ending;
}

export type Hooks = HooksOf<Agent>;

export interface AgentHost {
  clis: Clis;
  hooks: HookList<Agent>;
  home: Home;
  clock: Clock;
  changes: Changes;
  records: AgentRecords;
  settings: Settings;
  feed: Feed;
}

/** One agent: its stored record, and its status now. */
export class Agent {
  readonly id: string;
  readonly worktree: string;
  readonly cli: AgentCli;
  /** Starting and stopping take turns. */
  readonly lifecycle = new Queue();
  readonly turn: Turn;
  /** Set from when a start is asked for until its CLI runs. Aborting it cancels the start. */
  starting: (AbortController & { askedBy: string }) | null = null;
  live: Live | null = null;
  /** What its start settled, from before setup until its end. */
  startedContained: boolean | null = null;
  /** The first prompt as this daemon received it. The stored copy could have been edited. */
  firstPrompt?: { text: string; isOwners: boolean };
  /** Its newest post in this turn. */
  progress: string | null = null;
  /** When the account's spent allowance comes back, as a time of day, if its CLI has said. */
  limitResets: string | null = null;
  /** The owner's checkout, as it was last found. A bare repository's is not `record.repo`. */
  checkout?: string;
  /** Set while its worktree is being archived or deleted, when nothing new may start in it. */
  isLeaving = false;
  /** Why the stored record is behind this one. */
  unsaved: Failure | null = null;
  #cancelRetry?: () => void;
  #state: StatusAndReason;
  #warnings: string[] = [];

  constructor(public record: AgentRecord, private host: AgentHost) {
    this.id = record.id;
    this.cli = host.clis.stored(record.cli);
    this.worktree = record.adopted ?? withRealParents(`${host.home.worktrees}/${record.folder}`);
    this.#state = endedAs(record.ending ?? "daemon-stopped", this.cli);
    this.turn = new Turn({
      clock: host.clock,
      run: (hook, about) =>
        hook === "turnEnded" ? host.hooks.run(hook, this, about) : host.hooks.run(hook, this),
      onLate: () => this.warn(LATE),
    });
  }

  get status(): Status {
    return this.#state.status;
  }

  get isActive(): boolean {
    return Boolean(this.live ?? this.starting);
  }

  /** The mode that a start would give it now. */
  get mode(): PermissionMode {
    return nearestMode(this.host.settings.modeFor(this.record), this.cli.modes);
  }

  /** What holds from its next start. Null if the seal cannot tell. */
  get mustBeContained(): boolean | null {
    return this.record.contained === 1 || this.host.settings.isContained(this.id);
  }

  get isContained(): boolean {
    return this.startedContained ?? this.mustBeContained ?? false;
  }

  /** For another agent like it. */
  get choices(): Choices {
    const { record: { model, effort, mode: own }, mode } = this;
    return {
      cli: this.cli.id,
      model,
      effort,
      mode: mode !== "claude-default" && (own || mode === "manual") ? mode : undefined,
      contained: this.isContained || this.mustBeContained !== false,
    };
  }

  /** Throws unless its worktree is there to be used. */
  requireWorktree(): void {
    if (this.status === "archived" || this.isLeaving) throw refusal("archived");
    if (!existsSync(`${this.worktree}/.git`)) throw refusal("no-worktree");
  }

  /** Where its CLI runs. A link in the subfolder's place could lead out of the worktree. */
  get workingFolder(): string {
    const folder = join(this.worktree, this.record.subfolder ?? "");
    return realPath(folder) === folder && Deno.statSync(folder).isDirectory
      ? folder
      : this.worktree;
  }

  get view(): AgentView {
    const { id, title, branch, repo, base, port, createdAt, statusSince } = this.record;
    const { status } = this.#state;
    const reason = this.#state === LIMITED && this.limitResets
      ? `It hit a usage limit, which resets ${this.limitResets}. Send another prompt then.`
      : this.#state.reason;
    const pid = this.live?.run.tab.terminal.pid ?? null;
    const { worktree } = this;
    return {
      id,
      title,
      cli: this.cli.id,
      model: this.record.model,
      effort: this.record.effort,
      mode: this.live?.mode ?? this.mode,
      contained: this.isContained,
      status,
      reason,
      branch,
      worktree,
      subfolder: this.record.subfolder ?? "",
      pid,
      repo,
      base,
      port,
      pullRequest: pullRequestIn(this.record),
      createdAt,
      statusSince,
      warnings: this.#warnings,
    };
  }

  /**
   * Tells the user what Pond skipped or changed: in the feed, on the agent's page, and on standard
   * error of the command that starts or restores it. `text` is whole sentences of Pond's own, which
   * may name files and branches. The same text is said once for each start.
   */
  warn(text: string): void {
    const shown = visible(text.slice(0, MAX_WARNING_LENGTH).toWellFormed());
    if (this.#warnings.includes(shown)) return;
    this.#warnings = [...this.#warnings, shown].slice(-MAX_WARNINGS);
    this.host.feed.add(this.id, "status", shown);
    this.host.changes.notify();
  }

  /** Drops them all, or `only` one that is no longer true. The feed keeps them. */
  clearWarnings(only?: string): void {
    this.#warnings = only ? this.#warnings.filter((text) => text !== visible(only)) : [];
    this.host.changes.notify();
  }

  /** For what was asked for. Throws, and changes nothing, unless it is stored. */
  save(changed: Partial<AgentRecord>): void {
    const record = { ...this.record, ...changed };
    this.host.records.update(record);
    this.record = record;
    this.unsaved = null;
    this.host.changes.notify();
  }

  /** For what has happened already, such as a stop. Never throws, and tries until it is stored. */
  observe(changed: Partial<AgentRecord>): void {
    this.record = { ...this.record, ...changed };
    this.#cancelRetry?.();
    try {
      this.save({});
    } catch (error) {
      this.unsaved ??= failureOf(error);
      this.#cancelRetry = this.host.clock.after(SAVE_AGAIN_MS, () => this.observe({}));
      this.host.changes.notify();
    }
  }

  /** For a worktree that has lost what was copied into it and what its setup made. */
  needSetup(): void {
    if (!this.record.isForeign) this.observe({ setupDue: 1 });
  }

  /** The agent may have renamed its branch, or switched to another. */
  followBranch(): void {
    const branch = RefName.safeParse(branchOnDisk(this.worktree)).data;
    if (branch && branch !== this.record.branch) this.observe({ branch });
  }

  setStatus(state: StatusAndReason, ending: Ending | null = null): void {
    const { status, reason } = state;
    if (status === this.#state.status && reason === this.#state.reason) return;
    const wasInTurn = ["working", "needs-you"].includes(this.status);
    if (!wasInTurn && ["starting", "working", "needs-you"].includes(status)) this.progress = null;
    this.#state = state;
    this.turn.follow(status);
    this.followBranch();
    this.host.feed.add(this.id, "status", `${FEED_WORDS[status]} ${reason ?? ""}`.trim());
    this.observe({ ending, statusSince: new Date(this.host.clock.now()).toISOString() });
    if (status === "working" || status === "starting") return;
    this.host.hooks.run("paused", this).catch((error) => logFault("paused", error));
  }

  /** Throws if it is archived or restored and that cannot be stored. */
  end(ending: Ending): void {
    if (ending === "archived" || this.status === "archived") this.save({ ending });
    this.live = this.startedContained = null;
    this.setStatus(endedAs(ending, this.cli), ending);
  }
}
