import * as z from "zod";
import type { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import { isRefusal } from "../refusals.ts";
import type { Notice } from "./notice.ts";
import { PERMISSION_MODES, type PermissionMode } from "./permission_modes.ts";
import type { SealedStore, SealState } from "./sealed_store.ts";

/** Sealed. Bash runs each in the worktree. */
export interface ProjectCommands {
  setup: string | null;
  run: string | null;
}

/** Answers of one kind, for each project or agent. */
const MAX_REMEMBERED = 200;

const NOTICES: Record<Exclude<SealState, "sealed">, Omit<Notice, "id">> = {
  rejected: {
    text:
      "Pond's safety settings were changed or removed outside Pond, so they are back at their safe values. Check them in Settings.",
    action: null,
    dismissible: true,
  },
  unavailable: {
    text:
      "The keyring is locked or missing. Safety settings are at their safe values, and changes to them last only until Pond's daemon stops.",
    action: "retry-keyring",
    dismissible: true,
  },
  newer: {
    text:
      "A newer Pond saved the safety settings. They are at their safe values here, and changes to them last only until Pond's daemon stops.",
    action: null,
    dismissible: true,
  },
};

/** The settings that grant or run something. One that is absent has its safe value. */
export class Settings {
  /** Resolves, within the keyring's time limit, once the values are known. */
  ready: Promise<void>;
  /** Changes that could not be sealed, which last until the daemon stops. */
  #unsealed = new Map<string, string | undefined>();
  #loaded = false;
  /** Changes and reloads take turns, so that the last change asked for is the one that holds. */
  #turns = new Queue();

  constructor(private store: SealedStore, private changes: Changes) {
    this.ready = this.reload();
  }

  reload(): Promise<void> {
    return this.#turns.run(async () => {
      await this.store.load();
      this.#loaded = true;
      for (const [name, value] of [...this.#unsealed]) await this.#save(name, value);
      this.changes.notify();
    });
  }

  get seal(): SealState {
    return this.store.state;
  }

  get notice(): Notice | null {
    const { state } = this.store;
    return !this.#loaded || state === "sealed"
      ? null
      : { id: `settings-${state}`, ...NOTICES[state] };
  }

  permissionMode(repo: string): PermissionMode {
    return z.enum(PERMISSION_MODES).catch("manual").parse(this.get(`permission-mode:${repo}`));
  }

  setPermissionMode(repo: string, mode: PermissionMode): Promise<void> {
    return this.set(`permission-mode:${repo}`, mode === "manual" ? undefined : mode);
  }

  /** An agent that works on a friend's task or code stays manual, whatever its project's mode. */
  isKeptManual(agent: string): boolean {
    return this.get(`manual:${agent}`) === "on";
  }

  keepManual(agent: string): Promise<void> {
    return this.set(`manual:${agent}`, "on");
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

  /** The commits, of others or with changed settings, that the owner has let into a project. */
  acceptedCommits(repo: string): string[] {
    return this.#list(`accepted-commits:${repo}`);
  }

  acceptCommits(repo: string, commits: string[]): Promise<void> {
    return this.#addTo(`accepted-commits:${repo}`, commits);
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
    for (const name of ["permission-mode", "setup", "run", "accepted-commits"]) {
      await this.set(`${name}:${repo}`, undefined);
    }
  }

  async forgetAgent(agent: string): Promise<void> {
    for (const name of ["accepted-changes", "manual"]) {
      await this.set(`${name}:${agent}`, undefined);
    }
  }

  /** For a safe value that is not also the default. Call it while the daemon is being put together. */
  whenRejected(name: string, value: string): void {
    this.store.whenRejected.set(name, value);
  }

  /** Each feature has its own names, in its `settings.ts`. */
  get(name: string): string | undefined {
    return this.#unsealed.has(name) ? this.#unsealed.get(name) : this.store.get(name);
  }

  set(name: string, value: string | undefined): Promise<void> {
    return this.#turns.run(async () => {
      if (value === undefined && this.store.state === "sealed" && !this.get(name)) return;
      await this.#save(name, value);
      this.changes.notify();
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

  async #save(name: string, value: string | undefined): Promise<void> {
    try {
      await this.store.set(name, value);
      this.#unsealed.delete(name);
    } catch (error) {
      if (!isRefusal(error, "keyring-unavailable", "data-newer")) throw error;
      this.#unsealed.set(name, value);
    }
  }
}
