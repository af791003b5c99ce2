import * as z from "zod";
import type { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import {
  type Notice,
  PERMISSION_MODES,
  type PermissionMode,
  type ProjectCommands,
} from "../../apps/daemon/api.ts";
import { isRefusal } from "../refusals.ts";
import type { SealedStore, SealState } from "./sealed_store.ts";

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

/** The safe values that are not also the defaults. */
export const WHEN_REJECTED = { "update-check": "off" };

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
    return z.enum(PERMISSION_MODES).catch("manual").parse(this.#get(`permission-mode:${repo}`));
  }

  setPermissionMode(repo: string, mode: PermissionMode): Promise<void> {
    return this.#set(`permission-mode:${repo}`, mode === "manual" ? undefined : mode);
  }

  /** An agent that works on a friend's task or code stays manual, whatever its project's mode. */
  isKeptManual(agent: string): boolean {
    return this.#get(`manual:${agent}`) === "on";
  }

  keepManual(agent: string): Promise<void> {
    return this.#set(`manual:${agent}`, "on");
  }

  get assistiveGrants(): boolean {
    return this.#get("assistive-grants") === "on";
  }

  setAssistiveGrants(enabled: boolean): Promise<void> {
    return this.#set("assistive-grants", enabled ? "on" : undefined);
  }

  get computerUse(): boolean {
    return this.#get("computer-use") === "on";
  }

  setComputerUse(enabled: boolean): Promise<void> {
    return this.#set("computer-use", enabled ? "on" : undefined);
  }

  /** On by default, but only while the seal shows that the owner never turned it off. */
  get updateCheck(): boolean {
    const chosen = this.#get("update-check");
    return chosen ? chosen === "on" : this.store.state === "sealed";
  }

  setUpdateCheck(enabled: boolean): Promise<void> {
    return this.#set("update-check", enabled ? "on" : "off");
  }

  get claudePath(): string | null {
    return this.#get("claude-path") ?? null;
  }

  setClaudePath(path: string | null): Promise<void> {
    return this.#set("claude-path", path ?? undefined);
  }

  commands(repo: string): ProjectCommands {
    return { setup: this.#get(`setup:${repo}`) ?? null, run: this.#get(`run:${repo}`) ?? null };
  }

  setCommand(repo: string, kind: keyof ProjectCommands, command: string | null): Promise<void> {
    return this.#set(`${kind}:${repo}`, command ?? undefined);
  }

  origins(repo: string): string[] {
    return this.#get(`browser-origins:${repo}`)?.split(" ") ?? [];
  }

  setOrigins(repo: string, origins: string[]): Promise<void> {
    return this.#set(`browser-origins:${repo}`, origins.join(" ") || undefined);
  }

  get editor(): string | null {
    return this.#get("editor") ?? null;
  }

  setEditor(program: string | null): Promise<void> {
    return this.#set("editor", program ?? undefined);
  }

  /** The digest of the changes to sensitive paths that the owner last accepted for an agent. */
  acceptedChanges(agent: string): string | undefined {
    return this.#get(`accepted-changes:${agent}`);
  }

  acceptChanges(agent: string, digest: string): Promise<void> {
    return this.#set(`accepted-changes:${agent}`, digest);
  }

  /** The hash of the content that the owner last agreed to use. */
  approvedSkill(name: string): string | undefined {
    return this.#get(`approved-skill:${name}`);
  }

  approveSkill(name: string, hash: string | undefined): Promise<void> {
    return this.#set(`approved-skill:${name}`, hash);
  }

  activeSkill(agent: string): string | undefined {
    return this.#get(`skill:${agent}`);
  }

  setActiveSkill(agent: string, name: string | undefined): Promise<void> {
    return this.#set(`skill:${agent}`, name);
  }

  async forgetAgent(agent: string): Promise<void> {
    for (const name of ["accepted-changes", "manual", "skill"]) {
      await this.#set(`${name}:${agent}`, undefined);
    }
  }

  #get(name: string): string | undefined {
    return this.#unsealed.has(name) ? this.#unsealed.get(name) : this.store.get(name);
  }

  #set(name: string, value: string | undefined): Promise<void> {
    return this.#turns.run(async () => {
      if (value === undefined && this.store.state === "sealed" && !this.#get(name)) return;
      await this.#save(name, value);
      this.changes.notify();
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
