import { Coalesced } from "../../base/async/coalesced.ts";
import { RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Marks } from "./api.ts";
import type { ShipHost } from "./host.ts";
import { conflict, type Survey, survey } from "./marks.ts";
import type { RemoteKeeper } from "./remote_keeper.ts";

const REST_MS = 500;

type Sources = Pick<ShipHost, "agents" | "projects" | "changes" | "home" | "clock">;

/** Every agent's marks. They are renewed when asked for, one scan at a time, and never by a timer. */
export class MarkKeeper {
  #surveys = new WeakMap<Agent, Survey>();
  #conflicts = new WeakMap<Agent, Set<Agent>>();
  #due = new Set<Agent>();
  #scans: Coalesced;

  constructor(private host: Sources, private remotes: RemoteKeeper) {
    this.#scans = new Coalesced(() => this.#scan(), { clock: host.clock, restMs: REST_MS });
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
      conflictsWith: [...this.#conflicts.get(agent) ?? []].filter((other) => this.#surveyOf(other))
        .map(({ id }) => id),
      pullRequest: this.remotes.pullRequestOf(agent),
      remote: this.remotes.checkOf(agent),
    };
  }

  refresh(agents: Agent[]): Promise<void> {
    for (const agent of agents) this.#due.add(agent);
    return this.#scans.request();
  }

  async refreshFromRemote(agents: Agent[]): Promise<void> {
    await this.refresh(agents);
    const round = new Map();
    for (const agent of agents) if (this.#surveyOf(agent)) await this.remotes.renew(agent, round);
    await this.refresh(agents);
  }

  uncommittedOf(agent: Agent): string[] {
    return this.#surveyOf(agent)?.uncommitted ?? [];
  }

  #surveyOf(agent: Agent): Survey | undefined {
    const isCurrent = agent.status !== "archived" && this.host.agents.has(agent);
    return isCurrent ? this.#surveys.get(agent) : undefined;
  }

  async #scan(): Promise<void> {
    const due = [...this.#due];
    this.#due.clear();
    // A scan that fails leaves no marks, rather than ones that look clean.
    for (const agent of due) await this.#survey(agent).catch(() => this.#surveys.delete(agent));
    this.host.changes.notify();
    for (const [index, agent] of due.entries()) {
      for (const other of this.host.agents.all) {
        if (due.lastIndexOf(other, index) === -1) await this.#compare(agent, other);
      }
    }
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

  async #compare(one: Agent, other: Agent): Promise<void> {
    const { projects, home } = this.host;
    const [a, b] = [this.#surveyOf(one), this.#surveyOf(other)];
    const mayConflict = a && b && one.record.repo === other.record.repo &&
      !a.paths.isDisjointFrom(b.paths) &&
      ![a, b].some(({ marks }) => marks.merged && marks.uncommitted === 0);
    const check = async () =>
      conflict([
        { git: await projects.worktreeOf(one), survey: a! },
        { git: await projects.worktreeOf(other), survey: b! },
      ], home.scratch);
    const conflicts = mayConflict && await check().catch(() => false);
    for (const [agent, partner] of [[one, other], [other, one]]) {
      const set = this.#conflicts.get(agent) ?? new Set();
      if (conflicts) this.#conflicts.set(agent, set.add(partner));
      else set.delete(partner);
    }
  }
}
