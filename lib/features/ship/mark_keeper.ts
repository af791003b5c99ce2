import { Coalesced } from "../../base/async/coalesced.ts";
import { fewAtOnce } from "../../base/async/few_at_once.ts";
import { RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Marks } from "./api.ts";
import { Conflicts, WORKTREES_AT_ONCE } from "./conflicts.ts";
import type { ShipHost } from "./host.ts";
import { type Survey, survey } from "./marks.ts";
import type { RemoteKeeper } from "./remote_keeper.ts";

const REST_MS = 500;

type Sources = Pick<ShipHost, "agents" | "projects" | "changes" | "home" | "clock" | "window">;

/** One repository's scans, which run one at a time and wait for no other's. */
interface Lane {
  due: Set<Agent>;
  scans: Coalesced;
  conflicts: Conflicts<Agent>;
}

/** Every agent's marks. They are renewed when asked for, never by a timer, and only for an open window. */
export class MarkKeeper {
  #surveys = new WeakMap<Agent, Survey>();
  #lanes = new Map<string, Lane>();

  constructor(private host: Sources, private remotes: RemoteKeeper) {
    host.changes.listen(() => {
      for (const { conflicts } of this.#lanes.values()) {
        conflicts.keepOnly((agent) => this.#surveyOf(agent) !== undefined);
      }
    });
  }

  of(agent: Agent): Marks | null {
    const found = this.#surveyOf(agent);
    if (!found) return null;
    const { state, commit } = this.remotes.wholeOf(agent) ?? {};
    const isMergedThere = state === "merged" && commit === found.position.head;
    return {
      ...found.marks,
      ...(isMergedThere ? { merged: true } : {}),
      ...(isMergedThere && !found.marks.uncommitted ? { conflictsWithBase: false } : {}),
      conflictsWith: (this.#lanes.get(agent.record.repo)?.conflicts.of(agent) ?? [])
        .filter((other) => this.#surveyOf(other)).map(({ id }) => id),
      pullRequest: this.remotes.pullRequestOf(agent),
      remote: this.remotes.checkOf(agent),
    };
  }

  async refresh(agents: Agent[]): Promise<void> {
    await Promise.all(
      byRepository(agents).map(([repo, own]) => {
        const { due, scans } = this.#laneOf(repo);
        for (const agent of own) due.add(agent);
        return scans.request();
      }),
    );
  }

  async refreshFromRemote(agents: Agent[]): Promise<void> {
    await Promise.all(
      byRepository(agents).map(async ([, own]) => {
        await this.refresh(own);
        const round = new Map();
        for (const agent of own) {
          if (this.host.window.isOpen && this.#surveyOf(agent)) {
            await this.remotes.renew(agent, round);
          }
        }
        await this.refresh(own);
      }),
    );
  }

  #laneOf(repo: string): Lane {
    const { clock, home, projects } = this.host;
    const lane: Lane = this.#lanes.get(repo) ?? {
      due: new Set(),
      scans: new Coalesced(() => this.#scan(repo, lane), { clock, restMs: REST_MS }),
      conflicts: new Conflicts({
        scratch: home.scratch,
        open: (agent) => projects.worktreeOf(agent),
      }),
    };
    this.#lanes.set(repo, lane);
    return lane;
  }

  uncommittedOf(agent: Agent): string[] {
    return this.#surveyOf(agent)?.uncommitted ?? [];
  }

  #surveyOf(agent: Agent): Survey | undefined {
    const isCurrent = agent.status !== "archived" && this.host.agents.has(agent);
    return isCurrent ? this.#surveys.get(agent) : undefined;
  }

  async #scan(repo: string, lane: Lane): Promise<void> {
    const due = new Set(lane.due);
    lane.due.clear();
    await fewAtOnce([...due], WORKTREES_AT_ONCE, async (agent) => {
      if (!this.host.window.isOpen) return void due.delete(agent);
      // A scan that fails leaves no marks, rather than ones that look clean.
      await this.#survey(agent).catch(() => this.#surveys.delete(agent));
    });
    this.host.changes.notify();
    const open = new Map<Agent, Survey>();
    for (const agent of this.host.agents.all) {
      const found = agent.record.repo === repo && this.#surveyOf(agent);
      if (found && !(found.marks.merged && found.marks.uncommitted === 0)) open.set(agent, found);
    }
    await lane.conflicts.renew(open, due);
    this.host.changes.notify();
  }

  async #survey(agent: Agent): Promise<void> {
    const git = await this.host.projects.worktreeOf(agent);
    const found = await survey(git, agent.record, this.host.home.scratch);
    this.#surveys.set(agent, found);
    if (this.remotes.hasDropped(agent)) await this.remotes.tellOfBase(agent);
    const { record } = agent;
    // The agent may have switched to a branch of its own naming.
    const branch = RefName.safeParse(found.position.branch).data ?? record.branch;
    const ownCommit = found.marks.ahead > 0 ? found.position.head : record.ownCommit;
    if (branch !== record.branch || ownCommit !== record.ownCommit) {
      agent.observe({ branch, ownCommit });
    }
  }
}

function byRepository(agents: Agent[]): [string, Agent[]][] {
  return [...Map.groupBy(agents, ({ record }) => record.repo)];
}
