import * as z from "zod";
import type { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import { type Failure, Refusal } from "../../base/refusal.ts";
import { explain } from "../../base/trouble.ts";
import { isRefusal } from "../refusals.ts";
import { isLooser, PERMISSION_MODES, type PermissionMode, tighter } from "./permission_modes.ts";
import type { SealedStore, SealState } from "./sealed_store.ts";

/** Sealed. Bash runs each in the worktree. */
export interface ProjectCommands {
  setup: string | null;
  run: string | null;
}

/** Answers of one kind, for each project or agent. */
const MAX_REMEMBERED = 200;

const MODE = "permission-mode";
/** A mode, then "granted" if the owner gave the agent more than its project has. */
const AGENT_MODE = "agent-mode";
/** Set once the sealed values were lost, and with them the word of which agents are contained. */
const CONTAINED_LOST = "contained-lost";

type Known = { id: string; repo: string };

function modeOf(value: string | undefined): PermissionMode {
  return z.enum(PERMISSION_MODES).catch("manual").parse(value);
}

/** The settings that grant or run something. One that is absent has its safe value. */
export class Settings {
  /** Resolves, within the keyring's time limit, once the values are known. */
  ready: Promise<void>;
  /** What kept the disk from taking a change that is in force. */
  unsaved: Failure | null = null;
  /** Changes that are in force and not yet sealed. */
  #unsealed = new Map<string, { value: string | undefined }>();
  /** Changes and reloads take turns, so that the last change asked for is the one that holds. */
  #turns = new Queue();

  constructor(private store: SealedStore, private changes: Changes) {
    store.withdrawals.setRule("manual", () => "on");
    store.withdrawals.setRule(MODE, (sealed, chosen) => {
      const mode = modeOf(isLooser(modeOf(sealed), modeOf(chosen)) ? chosen : sealed);
      return mode === "manual" ? undefined : mode;
    });
    store.withdrawals.setRule(
      AGENT_MODE,
      (sealed) => tighter(modeOf(sealed?.split(" ")[0]), "manual"),
    );
    store.withdrawals.setRule("contained", () => "on");
    store.withdrawals.setRule("contained-project", () => "on");
    this.whenRejected(CONTAINED_LOST, "on");
    this.ready = this.reload();
  }

  /** Never rejects. It goes on by itself if the keyring keeps it waiting. */
  reload(): Promise<void> {
    return this.#turns.run(async () => {
      if (this.store.isWaiting) return;
      await this.store.briefly(this.store.open().then(() => this.#seal()).catch(() => {}));
      this.changes.notify();
    });
  }

  get seal(): SealState {
    return this.store.state;
  }

  get isHidden(): boolean {
    return this.store.isHidden;
  }

  get hasUnsealed(): boolean {
    return this.#unsealed.size > 0;
  }

  permissionMode(repo: string): PermissionMode {
    return modeOf(this.get(`${MODE}:${repo}`));
  }

  setPermissionMode(repo: string, mode: PermissionMode): Promise<void> {
    return this.set(`${MODE}:${repo}`, mode === "manual" ? undefined : mode);
  }

  /** An agent that works on a friend's task or code stays manual, whatever its project's mode. */
  isKeptManual(agent: string): boolean {
    return this.get(`manual:${agent}`) === "on";
  }

  /** While the seal cannot be read, any agent may be one that is kept manual, so none is looser. */
  modeOfNewAgent(repo: string): PermissionMode {
    return tighter(this.permissionMode(repo), this.isHidden ? "manual" : null);
  }

  /** `mode` is the record's, which can only tighten. */
  modeFor(agent: Known & { mode?: PermissionMode | null }): PermissionMode {
    const [own, granted] = this.#list(`${AGENT_MODE}:${agent.id}`);
    const sealed = granted
      ? modeOf(own)
      : tighter(this.#usualMode(agent), own ? modeOf(own) : null);
    return tighter(sealed, agent.mode ?? null);
  }

  /** A mode that the project allowed ends with the project's, and a granted one outlasts it. */
  setAgentMode(
    agent: Known,
    mode: PermissionMode,
    { isGranted }: { isGranted: boolean },
  ): Promise<void> {
    const isMore = isGranted && isLooser(mode, this.#usualMode(agent));
    return this.set(`${AGENT_MODE}:${agent.id}`, isMore ? `${mode} granted` : mode);
  }

  #usualMode({ id, repo }: Known): PermissionMode {
    return this.isKeptManual(id) ? "manual" : this.modeOfNewAgent(repo);
  }

  /** Null if the seal cannot tell. */
  isContained(agent: string): boolean | null {
    const value = this.get(`contained:${agent}`);
    if (value) return value !== "off";
    return this.isHidden || this.get(CONTAINED_LOST) ? null : false;
  }

  async setContained(agent: string, contained: boolean): Promise<void> {
    if (this.isContained(agent) === contained) return;
    await this.set(`contained:${agent}`, contained ? "on" : "off");
  }

  containsNewAgents(repo: string): boolean {
    return this.get(`contained-project:${repo}`) === "on";
  }

  setContainsNewAgents(repo: string, contained: boolean): Promise<void> {
    return this.set(`contained-project:${repo}`, contained ? "on" : undefined);
  }

  keepManual(agent: string): Promise<void> {
    return this.set(`manual:${agent}`, "on");
  }

  /** Whether the owner gave such an agent what can hold secrets: files, setup and variables. */
  hasTaskSetup(agent: string): boolean {
    return this.get(`task-setup:${agent}`) === "on";
  }

  setTaskSetup(agent: string, isGiven: boolean): Promise<void> {
    return this.set(`task-setup:${agent}`, isGiven ? "on" : undefined);
  }

  get assistiveGrants(): boolean {
    return this.get("assistive-grants") === "on";
  }

  setAssistiveGrants(enabled: boolean): Promise<void> {
    return this.set("assistive-grants", enabled ? "on" : undefined);
  }

  /** Where an agent CLI is, when the login shell does not find it. */
  cliPath(cli: string): string | null {
    return this.get(`${cli}-path`) ?? null;
  }

  setCliPath(cli: string, path: string | null): Promise<void> {
    return this.set(`${cli}-path`, path ?? undefined);
  }

  commands(repo: string): ProjectCommands {
    return { setup: this.get(`setup:${repo}`) ?? null, run: this.get(`run:${repo}`) ?? null };
  }

  setCommand(repo: string, kind: keyof ProjectCommands, command: string | null): Promise<void> {
    return this.set(`${kind}:${repo}`, command ?? undefined);
  }

  get editor(): string | null {
    return this.get("editor") ?? null;
  }

  setEditor(program: string | null): Promise<void> {
    return this.set("editor", program ?? undefined);
  }

  /** The digests of the changes to sensitive paths that the owner last accepted for an agent. */
  acceptedChanges(agent: string): string[] {
    return this.#list(`accepted-changes:${agent}`);
  }

  acceptChanges(agent: string, digests: string[]): Promise<void> {
    return this.set(`accepted-changes:${agent}`, digests.slice(0, MAX_REMEMBERED).join(" "));
  }

  /** The digests of an agent's queued prompts, in order. */
  queuedDigests(agent: string): string[] {
    return this.#list(`queue:${agent}`);
  }

  /** A keyring that is shut is asked only to take something away. */
  async setQueuedDigests(agent: string, digests: string[]): Promise<void> {
    if (!this.store.canSave && !this.get(`queue:${agent}`)) return;
    await this.set(`queue:${agent}`, digests.join(" ") || undefined);
  }

  /** The commits, of others or with changed settings, that the owner has let into a project. */
  acceptedCommits(repo: string): string[] {
    return this.#list(`accepted-commits:${repo}`);
  }

  acceptCommits(repo: string, commits: string[]): Promise<void> {
    return this.#addTo(`accepted-commits:${repo}`, commits);
  }

  /** The commits on which a project's setup command may run. This vouches for no setting in them. */
  setupCommits(repo: string): string[] {
    return this.#list(`setup-commits:${repo}`);
  }

  acceptForSetup(repo: string, commits: string[]): Promise<void> {
    return this.#addTo(`setup-commits:${repo}`, commits);
  }

  /** Whether git may run the programs with that digest, in the repository with that git folder. */
  async allowsPrograms(common: string, digest: string): Promise<boolean> {
    await this.ready;
    return this.#list(`git-programs:${common}`).includes(digest);
  }

  allowPrograms(common: string, digest: string): Promise<void> {
    return this.#addTo(`git-programs:${common}`, [digest]);
  }

  forgetPrograms(common: string): Promise<void> {
    return this.set(`git-programs:${common}`, undefined);
  }

  /** A feature forgets its own settings in the `projectRemoved` hook. */
  async forgetProject(repo: string): Promise<void> {
    for (
      const name of [MODE, "contained-project", "setup", "run", "accepted-commits", "setup-commits"]
    ) {
      await this.set(`${name}:${repo}`, undefined);
    }
  }

  async forgetAgent(agent: string): Promise<void> {
    await this.setQueuedDigests(agent, []);
    for (const name of ["accepted-changes", "manual", AGENT_MODE, "contained"]) {
      await this.set(`${name}:${agent}`, undefined);
    }
  }

  /** For a safe value that is not also the default. Call it while the daemon is being put together. */
  whenRejected(name: string, value: string): void {
    this.store.whenRejected.set(name, value);
    this.store.withdrawals.setRule(name, () => value);
  }

  /** For the names that start with `kind` and a colon, if removing one would allow more. */
  neverWithdraw(kind: string): void {
    this.store.withdrawals.setRule(kind, (sealed) => sealed);
  }

  /** Each feature has its own names, in its `settings.ts`. */
  get(name: string): string | undefined {
    return (this.#unsealed.get(name) ?? { value: this.store.get(name) }).value;
  }

  set(name: string, value: string | undefined): Promise<void> {
    return this.#turns.run(async () => {
      const isAbsent = this.store.isKnown && this.seal !== "rejected" && !this.get(name);
      if (value === undefined && isAbsent && !this.#unsealed.has(name)) return;
      await this.#save(name, value);
    });
  }

  #list(name: string): string[] {
    return this.get(name)?.split(" ") ?? [];
  }

  /** The oldest words give way. */
  #addTo(name: string, words: string[]): Promise<void> {
    return this.#turns.run(async () => {
      const kept = this.#list(name).filter((word) => !words.includes(word));
      await this.#save(name, [...kept, ...words].slice(-MAX_REMEMBERED).join(" "));
    });
  }

  /** A change holds at once. Without its seal a grant ends with the daemon, and nothing else does. */
  async #save(name: string, value: string | undefined): Promise<void> {
    const { store } = this;
    // A mode can be tighter than its default, so its withdrawal names it.
    const mode = name.startsWith(`${MODE}:`) ? modeOf(value) : undefined;
    const mayTighten = mode
      ? !store.isKnown || isLooser(modeOf(store.get(name)), mode)
      : this.#mayTighten(name, value);
    const [earlier, change] = [this.#unsealed.get(name), { value }];
    this.#unsealed.set(name, change);
    try {
      if (!store.isWaiting) {
        await store.briefly(store.canSave ? this.#seal() : store.open().then(() => this.#seal()));
      }
      if (mayTighten && this.#unsealed.has(name)) await store.withdrawals.add(name, [mode]);
    } catch (error) {
      const trouble = explain(error);
      if (mayTighten && trouble && !isRefusal(error, "sealed-full")) {
        this.unsaved = trouble.failure;
        throw new Refusal(trouble.failure, "The change is in force, but is not saved yet.");
      }
      if (earlier) this.#unsealed.set(name, earlier);
      else this.#unsealed.delete(name);
      throw error;
    } finally {
      this.changes.notify();
    }
  }

  /** Whether the sealed value could allow something that `value` does not. */
  #mayTighten(name: string, value: string | undefined): boolean {
    const { store } = this;
    const before = store.get(name);
    if (name.startsWith(`${AGENT_MODE}:`)) return value !== undefined && store.hasFile;
    const safeValue = store.withdrawals.ruleFor(name);
    if (safeValue) return value === safeValue(before);
    if (!store.isKnown) return store.hasFile;
    const words = value?.split(" ") ?? [];
    return before !== undefined && before.split(" ").some((word) => !words.includes(word));
  }

  /** Seals what waits for that. Throws only for what is not the keyring's doing. */
  async #seal(): Promise<void> {
    const { store } = this;
    while (store.canSave && (this.hasUnsealed || store.withdrawals.areApplied)) {
      const changes = [...this.#unsealed];
      try {
        await store.save(changes.map(([name, { value }]) => [name, value]));
      } catch (error) {
        if (isRefusal(error, "keyring-unavailable", "keyring-twice", "data-newer")) return;
        throw error;
      }
      for (const [name, change] of changes) {
        if (this.#unsealed.get(name) === change) this.#unsealed.delete(name);
      }
      this.unsaved = null;
      this.changes.notify();
    }
  }
}
