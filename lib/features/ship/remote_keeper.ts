import type { Agent } from "../../core/agents/agent.ts";
import { failedWarning } from "../../core/git/fetches.ts";
import { GitHub } from "../../core/git/github.ts";
import { baseNow, positionOf } from "../../core/git/position.ts";
import { isOpen, type WholePullRequest } from "../../core/git/pull_request.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { commitOf } from "../../core/git/repository.ts";
import { pullRequestIn, storedForm } from "../../core/store/agent_records.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { PullRequest, Remark, RemoteCheck } from "./api.ts";
import { droppedWarning, goneWarning } from "./base_warnings.ts";
import type { ShipHost } from "./host.ts";
import { refusal } from "./refusals.ts";
import { fetchUpstream, pullRef, upstreamOf } from "./upstream.ts";

const FETCH_TIMEOUT_MS = 20_000;

type Subject = "fetch" | "gone" | "dropped";
export interface RemarksHost {
  /** Gets all that is unresolved on an open pull request, each time that GitHub answers. */
  onRemarks(agent: Agent, remarks: Remark[]): Promise<unknown>;
  /** Any remark but these has been resolved, hidden or deleted. */
  keepRemarks(agent: Agent, keys: string[]): Promise<unknown>;
}
type Sources = Pick<ShipHost, "projects" | "changes" | "clock"> & RemarksHost;
/** By project and base, each fetch that one round has made. */
type Round = Map<string, Promise<void>>;

/** What each agent's remote and GitHub last said. They are asked only when the window says so. */
export class RemoteKeeper {
  #pullRequests = new WeakMap<Agent, WholePullRequest | null>();
  #checks = new WeakMap<Agent, RemoteCheck>();
  /** Questions to GitHub are numbered. This has the latest that was answered for each agent. */
  #answered = new WeakMap<Agent, number>();
  #asked = 0;
  /** What each agent's owner was last told on each subject, while it is still so. */
  #warnings = new WeakMap<Agent, Partial<Record<Subject, string | null>>>();

  constructor(private host: Sources) {}

  checkOf(agent: Agent): RemoteCheck {
    return this.#checks.get(agent) ?? { isGitHub: false, answeredAt: null, problem: null };
  }

  wholeOf(agent: Agent): WholePullRequest | null {
    return this.#pullRequests.get(agent) ?? null;
  }

  pullRequestOf(agent: Agent): PullRequest | null {
    const summary = pullRequestIn(agent.record);
    const { checks = [], decision = null, remarks = [] } = this.wholeOf(agent) ?? {};
    return summary && {
      ...summary,
      checks: checks.map(({ name, state, url }) => ({ name, state, url })),
      decision,
      remarks: remarks.length,
    };
  }

  /** Fetches, and asks GitHub. What cannot be reached keeps its last state, and `checkOf` says so. */
  async renew(agent: Agent, round: Round = new Map()): Promise<void> {
    const problemOf = (error: unknown) => failureOf(error).message;
    const asking = await this.askGitHub(agent).then(() => null, problemOf);
    const problem = await this.fetch(agent, round).then(() => asking, problemOf);
    await this.tellOfBase(agent);
    // After the fetch, which brings the commit that their lines count in.
    await this.#passOnRemarks(agent).catch(() => {});
    const answeredAt = new Date(this.host.clock.now()).toISOString();
    this.#checks.set(agent, { ...this.checkOf(agent), problem, ...problem ? {} : { answeredAt } });
    this.host.changes.notify();
  }

  /** The base, and the branch itself, to which the agent or anyone else may have pushed. */
  async fetch(agent: Agent, round: Round = new Map()): Promise<void> {
    const { projects } = this.host;
    const { baseRemote, base, branch } = await positionOf(
      await projects.worktreeOf(agent),
      agent.record,
    );
    const git = await projects.of(agent);
    const upstream = await upstreamOf(git, agent.record, branch);
    const warnOf = (remote: string, branch: string) => (error: unknown) => {
      this.#tell(agent, "fetch", failedWarning(remote, branch, error));
      throw error;
    };
    if (baseRemote) {
      const key = `${agent.record.repo}\0${agent.record.base}`;
      if (!round.has(key)) round.set(key, renewBase(git, agent.record.base, FETCH_TIMEOUT_MS));
      await round.get(key)!.catch(warnOf(baseRemote, base));
    }
    if (upstream) await fetchUpstream(git, upstream).catch(warnOf(upstream.remote, branch!));
    this.#tell(agent, "fetch", null);
    // Its branch is usually deleted with the merge, perhaps before a reviewer's commit was fetched.
    const merged = this.wholeOf(agent);
    if (merged?.mergedAs && baseRemote && !await commitOf(git, merged.commit)) {
      await fetchUpstream(git, pullRef(baseRemote, merged.number));
    }
  }

  async askGitHub(
    agent: Agent,
  ): Promise<{ github: GitHub | null; pullRequest: WholePullRequest | null }> {
    const turn = ++this.#asked;
    const github = await GitHub.of(await this.host.projects.git(agent.record.repo));
    this.#checks.set(agent, { ...this.checkOf(agent), isGitHub: github !== null });
    const { branch, madeBranch, createdAt, forkPull } = agent.record;
    const pullRequest =
      await (forkPull
        ? github?.pullRequest(forkPull)
        : github?.find(branch, madeBranch ? createdAt : undefined)) ?? null;
    // An answer that a later one has overtaken is out of date.
    if (turn > (this.#answered.get(agent) ?? 0)) {
      this.#answered.set(agent, turn);
      this.#keep(agent, pullRequest);
    }
    return { github, pullRequest };
  }

  async openPullRequest(agent: Agent): Promise<{ github: GitHub; pullRequest: WholePullRequest }> {
    const { github, pullRequest } = await this.askGitHub(agent);
    if (!github || !isOpen(pullRequest)) throw refusal("no-pull-request");
    return { github, pullRequest: pullRequest! };
  }

  /** Warns of a base that is gone, and of commits that it has lost. Never throws. */
  tellOfBase(agent: Agent): Promise<void> {
    return this.#tellOfBase(agent).catch(() => {});
  }

  hasDropped(agent: Agent): boolean {
    return Boolean(this.#warnings.get(agent)?.dropped);
  }

  async #passOnRemarks(agent: Agent): Promise<void> {
    const found = this.wholeOf(agent);
    if (!found) return;
    await this.host.keepRemarks(agent, found.remarks.map(({ key }) => key));
    if (!isOpen(found)) return;
    // GitHub counts a removed line in the commit where the branch leaves its base.
    let start: string | undefined;
    if (found.remarks.some(({ side }) => side === "old")) {
      const git = await this.host.projects.worktreeOf(agent);
      const { tips } = await baseNow(git, found.base);
      start = await git.ask(["merge-base", found.commit, ...tips.slice(-1)]) ?? undefined;
    }
    await this.host.onRemarks(
      agent,
      found.remarks.map((remark) => remark.side === "old" ? { ...remark, commit: start } : remark),
    );
  }

  #keep(agent: Agent, found: WholePullRequest | null): void {
    const { record } = agent;
    this.#pullRequests.set(agent, found);
    const pullRequest = storedForm(found);
    const landed = found?.mergedAs ? `${found.commit} ${found.mergedAs}` : record.landed;
    if (pullRequest !== record.pullRequest || landed !== record.landed) {
      agent.observe({ pullRequest, landed });
    }
    this.host.changes.notify();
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
}
