import { existsSync } from "node:fs";
import type { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import { RefName } from "../../base/text/checked.ts";
import type { Home } from "../../os/home.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import { Git } from "../git/git.ts";
import { type Position, positionOf } from "../git/position.ts";
import { describeProject, inCheckout, isForbiddenBare, type Project } from "../git/project.ts";
import { isMidOperation, openWorktree, unfinishedOperation } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";
import type { Settings } from "../settings/settings.ts";
import type { AgentRecords, ProjectRecord } from "../store/agent_records.ts";
import type { Agent } from "./agent.ts";
import type { HookList } from "./hooks.ts";
import type { Defaults } from "./views.ts";

const NO_DEFAULTS = { cli: null, model: null, effort: null, contained: 0 } as const;

/** The repositories in the sidebar. */
export class Projects {
  #repos: Map<string, ProjectRecord>;
  #turns = new Map<string, Queue>();

  constructor(
    private host: {
      records: AgentRecords;
      loginShell: LoginShell;
      changes: Changes;
      home: Home;
      hooks: HookList<Agent>;
      settings: Settings;
    },
  ) {
    this.#repos = new Map(host.records.projects().map((record) => [record.repo, record]));
  }

  get repos(): string[] {
    return [...this.#repos.keys()];
  }

  expandHome(path: string): string {
    return path.replace(/^~(?=\/|$)/, () => this.host.loginShell.starter.HOME);
  }

  async git(folder: string): Promise<Git> {
    const { loginShell, settings } = this.host;
    return Git.at(folder, (await loginShell.get()).env, settings.allowsPrograms.bind(settings));
  }

  /** Git in the checkout of the agent's project, as `Project.git` is. */
  async of(agent: Agent): Promise<Git> {
    const { repo } = agent.record;
    if (!existsSync(repo)) throw refusal("project-gone");
    const git = await inCheckout(await this.git(repo), this.host.home.worktrees);
    agent.checkout = git.folder;
    return git;
  }

  /** Git in the agent's worktree, which must be there and be one of its project's. */
  async worktreeOf(agent: Agent, { mayBeBusy = true, evenIfLeaving = false } = {}): Promise<Git> {
    const hindrances = agent.isLeaving ? [] : await this.host.hooks.run("beforeGit", agent);
    const hindrance = hindrances.find(Boolean);
    if (hindrance && !mayBeBusy) throw hindrance;
    if (!(evenIfLeaving && agent.isLeaving)) agent.requireWorktree();
    return openWorktree(await this.of(agent), agent.worktree);
  }

  /** The agent's worktree, which must be on a branch and, unless it `mayBeMerging`, at rest. */
  async onBranch(
    agent: Agent,
    { mayBeMerging = false } = {},
  ): Promise<Position & { git: Git; branch: string }> {
    const git = await this.worktreeOf(agent, { mayBeBusy: false });
    const isBusy = mayBeMerging
      ? await unfinishedOperation(git) === "sequence"
      : await isMidOperation(git);
    if (isBusy) throw refusal("git-busy");
    const position = await positionOf(git, agent.record);
    const branch = RefName.safeParse(position.branch).data;
    if (!branch) throw refusal("detached");
    return { ...position, git, branch };
  }

  /** The project that `path` is in, which need not be listed yet. */
  async describe(path: string): Promise<Project> {
    const from = await this.git(this.expandHome(path));
    const project = await describeProject(from, this.host.home.worktrees);
    if (!this.#repos.has(project.folder) && isForbiddenBare(project)) {
      throw refusal("bare-forbidden");
    }
    return project;
  }

  /** Git in that project's `folder`. */
  async open(path: string): Promise<Git> {
    const { git, folder } = await this.describe(path);
    return folder === git.folder ? git : git.at(folder);
  }

  /** Git cannot change two records of a repository's worktrees at once. No work on their files belongs here. */
  inTurn<T>(repo: string, job: () => Promise<T>): Promise<T> {
    if (!this.#turns.has(repo)) this.#turns.set(repo, new Queue());
    return this.#turns.get(repo)!.run(job);
  }

  defaults(repo: string): Defaults {
    const { cli, model, effort, contained } = this.#repos.get(repo) ?? NO_DEFAULTS;
    return {
      cli,
      model,
      effort,
      contained: contained === 1 || this.host.settings.containsNewAgents(repo),
    };
  }

  /** For one that is listed already, it only makes the changes. */
  add(repo: string, changed: Partial<ProjectRecord> = {}): void {
    const record = { ...NO_DEFAULTS, ...this.#repos.get(repo), ...changed, repo };
    this.host.records.saveProject(record);
    this.#repos.set(repo, record);
    this.host.changes.notify();
  }

  remove(repo: string): void {
    this.host.records.removeProject(repo);
    this.#repos.delete(repo);
    this.host.changes.notify();
  }
}
