import { existsSync } from "node:fs";
import type { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import { Git } from "../git/git.ts";
import { projectFolder } from "../git/repository.ts";
import { openWorktree } from "../git/worktree.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import { Refusal } from "../refusals.ts";
import type { AgentRecords } from "../store/agent_records.ts";
import type { Agent } from "./agent.ts";

/** The repositories in the sidebar. */
export class Projects {
  #repos: Set<string>;
  #lanes = new Map<string, Queue>();

  constructor(private parts: { records: AgentRecords; loginShell: LoginShell; changes: Changes }) {
    this.#repos = new Set(parts.records.projects());
  }

  get repos(): string[] {
    return [...this.#repos];
  }

  expandHome(path: string): string {
    return path.replace(/^~(?=\/|$)/, () => this.parts.loginShell.starter.HOME);
  }

  async git(folder: string): Promise<Git> {
    return Git.at(folder, (await this.parts.loginShell.get()).env);
  }

  async of({ record }: Agent): Promise<Git> {
    if (!existsSync(record.repo)) throw new Refusal("project-gone");
    return await this.git(record.repo);
  }

  /** Git in the agent's worktree, which must be there and be one of its project's. */
  async worktreeOf(agent: Agent): Promise<Git> {
    agent.requireWorktree();
    return openWorktree(await this.of(agent), agent.worktree);
  }

  /** Git in the project that `path` is in, which need not be listed yet. */
  async open(path: string): Promise<Git> {
    const git = await this.git(this.expandHome(path));
    const folder = await projectFolder(git);
    return folder === git.folder ? git : git.at(folder);
  }

  /** Git cannot add two worktrees to one repository at once. */
  inTurn<T>(repo: string, job: () => Promise<T>): Promise<T> {
    if (!this.#lanes.has(repo)) this.#lanes.set(repo, new Queue());
    return this.#lanes.get(repo)!.run(job);
  }

  add(repo: string): void {
    this.parts.records.addProject(repo);
    this.#repos.add(repo);
    this.parts.changes.notify();
  }

  remove(repo: string): void {
    this.parts.records.removeProject(repo);
    this.#repos.delete(repo);
    this.parts.changes.notify();
  }
}
