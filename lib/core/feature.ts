/** What a feature gives the daemon, and what it may ask of it. */
import type { DatabaseSync } from "node:sqlite";
import type { Duplex } from "node:stream";
import type { Environment } from "../os/platform/system.ts";
import type { ServiceOptions } from "../os/process/launch_service.ts";
import type { PushedEvent } from "../protocol/channel.ts";
import type { Agent, Hooks } from "./agents/agent.ts";
import type { LifecycleHost } from "./agents/host.ts";
import type { Lifecycle } from "./agents/lifecycle.ts";
import type { Command } from "./callers/command.ts";
import type { ShellRights } from "./callers/shell_rights.ts";
import type { KeyringAccount } from "./settings/keyring.ts";
import type { Notice } from "./settings/notice.ts";
import type { SealedStore } from "./settings/sealed_store.ts";
import type { Notifications } from "./sheets/notifications.ts";
import type { PreferenceStore } from "./store/preferences.ts";

/** Each slice is merged into what the window is sent. */
export interface Feature {
  commands: Record<string, Command>;
  hooks?: Partial<Hooks>;
  state?(): object;
  agentState?(agent: Agent): object;
  projectState?(repo: string): object;
  notice?(): Notice | null;
}

export interface OwnerWindow {
  readonly isOpen: boolean;
  openOrRaise(): Promise<void>;
  /** The event is dropped while no window reads. */
  send<Event extends PushedEvent>(event: Event): void;
}

/** All that core offers. No feature gets it whole: each names its `Needs`. */
export interface Core extends LifecycleHost {
  /** The daemon's own. */
  env: Environment;
  database: DatabaseSync;
  store: SealedStore;
  keyring: KeyringAccount;
  /** The ids of the notices that the owner has closed. */
  dismissed: Set<string>;
  lifecycle: Lifecycle;
  shellRights: ShellRights;
  notifications: Notifications;
  preferences: PreferenceStore;
  window: OwnerWindow;
  /** The real path of the user's default Pond folder, which need not be `home`. Null if there is none. */
  userFolder(): string | null;
  /** Starts `pond service NAME`, with the proxy and certificates of `login`. */
  launchService(name: string, login: Environment, options?: ServiceOptions): Duplex;
}

export type Needs<Names extends readonly (keyof Core)[]> = Pick<Core, Names[number]>;
