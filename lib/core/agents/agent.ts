import { existsSync } from "node:fs";
import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { Queue } from "../../base/async/queue.ts";
import { type Claude, TESTED_VERSION } from "../../clis/claude/find.ts";
import type { ClaudeRun } from "./run.ts";
import type { Standing } from "../../clis/claude/status.ts";
import { branchOnDisk } from "../git/worktree.ts";
import type { Home } from "../../os/home.ts";
import type { Agent as AgentView, Status } from "../../apps/daemon/api.ts";
import { logFault } from "../../base/log.ts";
import { Refusal } from "../refusals.ts";
import type { Sandbox } from "../../features/skills/sandbox.ts";
import type { SkillInfo } from "../../features/skills/skill.ts";
import type { AgentRecord, AgentRecords, Ending } from "../store/agent_records.ts";
import type { Feed } from "../store/feed.ts";
import { RefName } from "../../base/text/checked.ts";

const ENDED: Record<Ending, Standing> = {
  "stopped": { status: "stopped", reason: null },
  "exited": { status: "stopped", reason: "Claude Code exited." },
  "daemon-stopped": { status: "stopped", reason: "It stopped with Pond's daemon." },
  "crashed": { status: "failed", reason: "Claude Code ended with an error or was killed." },
  "archived": { status: "archived", reason: null },
  "setup-failed": { status: "failed", reason: "The setup command failed. Resume to try it again." },
  "outdated": {
    status: "failed",
    reason: `Claude Code failed, and is older than ${TESTED_VERSION}. Run \`claude update\`.`,
  },
};

const FEED_WORDS: Record<Status, string> = {
  "starting": "Starting.",
  "working": "Working.",
  "needs-you": "Needs you.",
  "idle": "Idle.",
  "failed": "Failed.",
  "stopped": "Stopped.",
  "archived": "Archived.",
};

export interface SkillUse {
  info: SkillInfo;
  sandbox: Sandbox;
  /** The tools of its own servers, once `pond mcp` has started them. */
  tools?: string[];
}

/** What an agent has while Claude Code runs. */
export interface Live {
  run: ClaudeRun;
  claude: Claude;
  /** Holds the session's files. */
  folder: string;
  skill: SkillUse | null;
  /** Resolves once all that it started is gone. */
  ended: Promise<void>;
  stopping?: Ending;
}

export interface AgentParts {
  home: Home;
  clock: Clock;
  changes: Changes;
  records: AgentRecords;
  feed: Feed;
}

/** One agent: its stored record, and how it stands now. */
export class Agent {
  readonly id: string;
  readonly worktree: string;
  /** Starting and stopping take turns. */
  readonly lifecycle = new Queue();
  /** Set from when a start is asked for until Claude Code runs. Aborting it cancels the start. */
  starting: AbortController | null = null;
  live: Live | null = null;
  /** The first prompt as this daemon received it. The stored copy could have been edited. */
  firstPrompt?: { text: string; isOwners: boolean };
  progress: string | null = null;
  /** Set while its worktree is being archived or deleted, when nothing new may start in it. */
  isLeaving = false;
  #standing: Standing;

  constructor(public record: AgentRecord, private parts: AgentParts) {
    this.id = record.id;
    this.worktree = record.adopted ?? `${parts.home.worktrees}/${record.folder}`;
    this.#standing = ENDED[record.ending ?? "daemon-stopped"];
  }

  get status(): Status {
    return this.#standing.status;
  }

  get isActive(): boolean {
    return Boolean(this.live ?? this.starting);
  }

  /** Throws unless its worktree is there to be used. */
  requireWorktree(): void {
    if (this.status === "archived" || this.isLeaving) throw new Refusal("archived");
    if (!existsSync(`${this.worktree}/.git`)) throw new Refusal("no-worktree");
  }

  get view(): AgentView {
    const { id, title, branch, repo, base, port, createdAt, statusSince } = this.record;
    const { status, reason } = this.#standing;
    const pid = this.live?.run.tab.terminal.pid ?? null;
    const { worktree } = this;
    return {
      id,
      title,
      status,
      reason,
      branch,
      worktree,
      pid,
      repo,
      base,
      port,
      createdAt,
      statusSince,
    };
  }

  /** A full disk must not stop agents from being run and stopped, so this never throws. */
  save(changed: Partial<AgentRecord>): void {
    this.record = { ...this.record, ...changed };
    try {
      this.parts.records.update(this.record);
    } catch (error) {
      logFault("saving an agent", error);
    }
    this.parts.changes.notify();
  }

  /** For a worktree that has lost what was copied into it and what its setup made. */
  needSetup(): void {
    if (!this.record.isForeign) this.save({ setupDue: 1 });
  }

  /** The agent may have renamed its branch, or switched to another. */
  followBranch(): void {
    const branch = RefName.safeParse(branchOnDisk(this.worktree)).data;
    if (branch && branch !== this.record.branch) this.save({ branch });
  }

  stand(standing: Standing, ending: Ending | null = null): void {
    const { status, reason } = standing;
    if (status === this.#standing.status && reason === this.#standing.reason) return;
    this.#standing = standing;
    this.followBranch();
    this.parts.feed.add(this.id, "status", `${FEED_WORDS[status]} ${reason ?? ""}`.trim());
    this.save({ ending, statusSince: new Date(this.parts.clock.now()).toISOString() });
  }

  end(ending: Ending): void {
    this.live = null;
    this.stand(ENDED[ending], ending);
  }
}
