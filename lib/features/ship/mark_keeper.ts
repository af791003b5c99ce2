import { Coalesced } from "../../base/async/coalesced.ts";
import { RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { failedWarning } from "../../core/git/fetches.ts";
import { GitHub, type PullRequest } from "../../core/git/github.ts";
import { positionOf } from "../../core/git/position.ts";
import { tracksEveryBranch } from "../../core/git/remote.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { fetchBranch } from "../../core/git/repository.ts";
import type { Marks } from "./api.ts";
import { droppedWarning, goneWarning } from "./base_warnings.ts";
import type { ShipHost } from "./host.ts";
import { conflict, type Survey, survey } from "./marks.ts";
import { isRefusal } from "./refusals.ts";

const REST_MS = 500;
const FETCH_TIMEOUT_MS = 20_000;

type Subject = "fetch" | "gone" | "dropped";
type Sources = Pick<ShipHost, "agents" | "projects" | "changes" | "home" | "clock">;

/** Every agent's marks. They are renewed when asked for, one scan at a time, and never by a timer. */
export class MarkKeeper {
  #surveys = new WeakMap<Agent, Survey>();
  #conflicts = new WeakMap<Agent, Set<Agent>>();
  #pullRequests = new WeakMap<Agent, (PullRequest & { commit: string }) | null>();
  /** What each agent's owner was last told on each subject, while it is still so. */
  #warnings = new WeakMap<Agent, Partial<Record<Subject, string | null>>>();
  #due = new Set<Agent>();
  #scans: Coalesced;

  constructor(private host: Sources) {
    this.#scans = new Coalesced(() => this.#scan(), { clock: host.clock, restMs: REST_MS });
  }

  of(agent: Agent): Marks | null {
    const found = this.#surveyOf(agent);
    if (!found) return null;
    const { commit, ...pullRequest } = this.#pullRequests.get(agent) ?? { commit: null };
    const isMergedThere = "state" in pullRequest && pullRequest.state === "merged" &&
      commit === found.position.head;
    return {
      ...found.marks,
      ...(isMergedThere ? { merged: true, conflictsWithBase: false } : {}),
      conflictsWith: [...this.#conflicts.get(agent) ?? []].filter((other) => this.#surveyOf(other))
        .map(({ id }) => id),
      pullRequest: "state" in pullRequest ? pullRequest : null,
    };
  }

  refresh(agents: Agent[]): Promise<void> {
    for (const agent of agents) this.#due.add(agent);
    return this.#scans.request();
  }

  /** Fetches each base and asks GitHub. What cannot be reached keeps its last state. */
  async refreshFromRemote(agents: Agent[]): Promise<void> {
    await this.refresh(agents);
    const fetched = new Map<string, Promise<string | null>>();
    for (const agent of agents) {
      if (!this.#surveyOf(agent)) continue;
      await this.#fetch(agent, fetched).catch(() => {});
      await this.tellOfBase(agent);
      await this.askGitHub(agent).catch(() => {});
    }
    await this.refresh(agents);
  }

  /** Warns of a base that is gone, and of commits that it has lost. Never throws. */
  tellOfBase(agent: Agent): Promise<void> {
    return this.#tellOfBase(agent).catch(() => {});
  }

  async #tellOfBase(agent: Agent): Promise<void> {
    const git = await this.host.projects.worktreeOf(agent);
    const position = await positionOf(git, agent.record);
    const gone = goneWarning(agent.record.base, position);
    // There is nothing to mend, so once is enough.
    if (gone !== this.#warnings.get(agent)?.gone) this.#tell(agent, "gone", gone);
    this.#tell(agent, "dropped", await droppedWarning(git, position));
  }

  #tell(agent: Agent, subject: Subject, warning: string | null): void {
    const told = this.#warnings.get(agent) ?? {};
    if (told[subject] && told[subject] !== warning) agent.clearWarnings(told[subject]);
    this.#warnings.set(agent, { ...told, [subject]: warning });
    if (warning) agent.warn(warning);
  }

  async askGitHub(agent: Agent): Promise<PullRequest | null> {
    const github = await GitHub.of(await this.host.projects.git(agent.record.repo));
    const { branch, madeBranch, createdAt } = agent.record;
    const found = await github?.find(branch, madeBranch ? createdAt : undefined) ?? null;
    this.#pullRequests.set(agent, found);
    this.host.changes.notify();
    return found;
  }

  #surveyOf(agent: Agent): Survey | undefined {
    const isCurrent = agent.status !== "archived" && this.host.agents.has(agent);
    return isCurrent ? this.#surveys.get(agent) : undefined;
  }

  /** `fetched` holds the warning, or null, of each fetch that this round has made. */
  async #fetch(agent: Agent, fetched: Map<string, Promise<string | null>>): Promise<void> {
    const { position } = this.#surveyOf(agent)!;
    const git = await this.host.projects.of(agent);
    const once = (what: string[], [remote, branch]: string[], job: () => Promise<void>) => {
      const key = [agent.record.repo, ...what].join("\0");
      const outcome = fetched.get(key) ?? job().then(
        () => null,
        (error) => isRefusal(error, "no-such-branch") ? null : failedWarning(remote, branch, error),
      );
      fetched.set(key, outcome);
      return outcome;
    };
    const { baseRemote, base, remote, branch } = position;
    const named = agent.record.base;
    let warning = baseRemote &&
      await once([named], [baseRemote, base], () => renewBase(git, named, FETCH_TIMEOUT_MS));
    // The agent may have pushed by itself.
    if (remote && branch && !tracksEveryBranch(git, remote)) {
      const own = [remote, branch];
      warning ||= await once(
        own,
        own,
        () => fetchBranch(git, { remote, branch, timeoutMs: FETCH_TIMEOUT_MS }),
      );
    }
    this.#tell(agent, "fetch", warning);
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
    if (this.#warnings.get(agent)?.dropped) await this.tellOfBase(agent);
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
