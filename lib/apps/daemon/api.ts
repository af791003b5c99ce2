/**
 * What travels between pond-ptyd and its callers: one JSON value a line. A release may add fields,
 * commands and events, and never changes or removes one, so a newer caller can use an older daemon.
 */
import type { Failure } from "../../base/refusal.ts";
import type { BrowserCommands, BrowserState } from "../../features/browser/api.ts";
import type { Id, None, Of } from "../../protocol/command_types.ts";
import type { ComputerCommands, Driving } from "../../features/computer/api.ts";
import type { DoctorCommands } from "../doctor/api.ts";
import type { FriendsCommands, FriendsState } from "../../features/friends/api.ts";
import type { ActiveSkill, SkillCommands } from "../../features/skills/api.ts";
import type {
  Marks,
  ProjectCommands,
  Source,
  TerminalKind,
  WorkCommands,
  WorkEvent,
} from "./work_protocol.ts";

export type { Failure };
export type * from "../../features/browser/api.ts";
export type * from "../../features/computer/api.ts";
export type * from "../doctor/api.ts";
export type * from "../../features/friends/api.ts";
export type * from "../../features/skills/api.ts";
export type * from "./work_protocol.ts";

/** The first line in each direction. Its form never changes. */
export interface Hello {
  pond: number;
  version: string;
}

export const PROTOCOL = 1;

/** A request with no `id` gets no reply. */
export interface Request {
  id?: number;
  command: string;
  args: unknown;
}

/** `id` is null when the line that failed could not be read as a request. */
export type Reply = { id: number; result: unknown } | { id: number | null; error: Failure };

/** Sent to the window only, once it has asked for `state.watch`. */
export type Event =
  | WorkEvent
  | { event: "state"; state: State }
  | { event: "feed"; entry: FeedEntry }
  | { event: "window.raise" }
  /** Clear the terminal and take this size: the `terminal.data` that follows redraws all of it. */
  | { event: "terminal.reset"; terminal: string; cols: number; rows: number }
  /** `data` is base64. Acknowledge its decoded length with `terminal.ack` once it is drawn. */
  | { event: "terminal.data"; terminal: string; data: string };

export const STATUSES = [
  "starting",
  "working",
  "needs-you",
  "idle",
  "failed",
  "stopped",
  "archived",
] as const;

export type Status = (typeof STATUSES)[number];

export interface Agent {
  id: string;
  title: string;
  status: Status;
  /** Why it needs you, failed or stopped, as a sentence of Pond's own. */
  reason: string | null;
  branch: string;
  worktree: string;
  /** Claude Code's process, while it runs. */
  pid: number | null;
  /** The project's folder. */
  repo: string;
  /** The ref that the branch started from. */
  base: string;
  /** The first of its ten ports. */
  port: number;
  createdAt: string;
  statusSince: string;
}

export interface TerminalTab {
  /** New for each process, so a resumed agent has a new terminal. */
  id: string;
  kind: TerminalKind;
  title: string;
  running: boolean;
}

export interface AgentState extends Agent {
  /** Empty for an agent that has not run since the daemon started. */
  terminals: TerminalTab[];
  /** The agent's newest progress post. Outside text. */
  progress: string | null;
  /** Null until they are known, and whenever they could not be found. */
  marks: Marks | null;
  /** Whether resuming would run the setup command first, as after it failed. */
  setupIsDue: boolean;
  /** Set while it uses the computer. */
  driving: Driving | null;
  skill: ActiveSkill | null;
  /** Null until it has used its browser. */
  browser: BrowserState | null;
}

export interface Project {
  repo: string;
  name: string;
  permissionMode: PermissionMode;
  commands: ProjectCommands;
  /** Sealed: what its agents' browsers may reach, beside their own dev addresses. */
  origins: string[];
}

/** "claude-default" leaves the choice to the user's own Claude Code settings. */
export const PERMISSION_MODES = ["manual", "plan", "accept-edits", "claude-default"] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** Choices that grant nothing, so they need no seal. */
export interface Preferences {
  theme: "system" | "light" | "dark";
  fontSize: number;
  notifications: boolean;
  diffLayout: "unified" | "split";
}

export interface Sheet {
  id: string;
  /** The agent that it is about or that caused it. */
  agent: string | null;
  /** Whether it follows from the owner's own action. Only then may it take the keyboard. */
  openedByOwner: boolean;
  /** `title`, `body` and all labels are Pond's own words, but for the checked name of a friend. */
  title: string;
  body: string;
  /** Each `text` comes from outside. That of an "image" is a PNG in base64. */
  facts: { label: string; text: string; form: "line" | "block" | "diff" | "image" }[];
  /** Each of these grants something, so each takes a guarded click. */
  grants: { id: string; label: string }[];
  denyLabel: string;
  /** It also shows as a card in the Inbox. */
  inInbox?: boolean;
  deadline: string;
}

export interface FeedEntry {
  /** Rises with time. */
  id: number;
  /** Null when no agent is concerned, as for a request from an unknown process. */
  agent: string | null;
  at: string;
  kind: "status" | "progress" | "request" | "grant" | "refusal";
  /** Outside text when `kind` is "progress". */
  text: string;
  /** How many times in a row it happened. An entry is sent again, under its id, as this rises. */
  count: number;
}

export interface Notice {
  id: string;
  text: string;
  /** "restart" offers `daemon.restart`; "retry-keyring" offers `settings.reload`. */
  action: "restart" | "retry-keyring" | null;
  dismissible: boolean;
  /** Nothing is wrong, so it is shown quietly. */
  isNews?: true;
}

/** All that the window shows, but for terminals and the feed. */
export interface State {
  version: string;
  platform: "darwin" | "linux";
  userHome: string;
  projects: Project[];
  /** Oldest first. */
  agents: AgentState[];
  /** The queue, oldest first. */
  sheets: Sheet[];
  notices: Notice[];
  preferences: Preferences;
  /** The agent that the window showed last. */
  selected: string | null;
  /** Sealed: an assistive tool's press counts as a click on a grant button. */
  assistiveGrants: boolean;
  /** Sealed: where Claude Code is, when the login shell does not find it. */
  claudePath: string | null;
  /** Sealed. */
  editor: string | null;
  /** Sealed. */
  computerUse: boolean;
  /** Sealed. "never" in a build from source. */
  updateCheck: "on" | "off" | "never";
  friends: FriendsState;
}

export interface DaemonStatus {
  running: true;
  pid: number;
  version: string;
  home: string;
  /** How many agents run. */
  agents: number;
  window: boolean;
  /** Whether another build has replaced the one that is running. */
  outdated: boolean;
}

export interface Folder {
  name: string;
  path: string;
  isRepo: boolean;
}

type Size = { cols: number; rows: number };
/** `size` is the terminal's first. After `repoSettings: false` only the user's own settings load. */
type Start = { size?: Size; repoSettings?: boolean };

/** Each command's arguments and result. lib/apps/daemon/commands.ts says who may call it. */
export interface Commands
  extends
    CoreCommands,
    WorkCommands,
    SkillCommands,
    BrowserCommands,
    ComputerCommands,
    DoctorCommands,
    FriendsCommands {}

export interface CoreCommands {
  "daemon.status": Of<None, DaemonStatus>;
  "daemon.stop": Of<None>;
  /** Stops every agent, starts the installed build and resumes them. */
  "daemon.restart": Of<None>;
  "window.open": Of<None>;

  /** It may wait on a sheet. It does not wait for a setup command. */
  "agent.new": Of<
    { repo: string; title?: string; base?: string; prompt?: string } & Source & Start,
    Agent
  >;
  "agent.list": Of<None, Agent[]>;
  "agent.wait": Of<Id & { statuses: Status[]; seconds?: number }, Agent>;
  "agent.read": Of<Id & { lines?: number }, { text: string }>;
  "agent.send": Of<Id & { text: string }>;
  "agent.stop": Of<Id, Agent>;
  /** It may wait on a sheet. Setup runs first if it is due, or as `setup` says. */
  "agent.resume": Of<Id & Start & { setup?: boolean }, Agent>;
  "agent.archive": Of<Id, Agent>;
  /** Leaves it stopped. */
  "agent.restore": Of<Id, Agent>;
  "agent.rename": Of<Id & { title: string }>;

  /** The `self` commands act on the calling agent, and name no other. */
  "self.hook": Of<{ event: string; sessionId?: string; backgroundTasks?: number }>;
  "self.progress": Of<{ text: string }>;
  "self.terminal.open": Of<{ title?: string }, TerminalTab>;
  "self.terminal.list": Of<None, TerminalTab[]>;
  "self.terminal.read": Of<{ terminal: string; lines?: number }, { text: string }>;
  "self.terminal.write": Of<{ terminal: string; text: string }>;
  "self.terminal.close": Of<{ terminal: string }>;

  /** Returns the state, and starts the events. */
  "state.watch": Of<None, State>;
  /** Newest first. Without `agent`, every agent's entries. */
  "feed.list": Of<{ agent?: string; before?: number }, FeedEntry[]>;
  /** `repo` may be any folder inside the repository, and may start with "~/". */
  "project.add": Of<{ repo: string }, Project>;
  /** Only for a project with no agents. It touches no file. */
  "project.remove": Of<{ repo: string }>;
  "project.branches": Of<{ repo: string }, { default: string; branches: string[] }>;
  /** The folders that complete a typed path, such as "~/co" or "/srv/". */
  "folders.complete": Of<{ path: string }, Folder[]>;
  /** Opens an http or https address in the user's browser. */
  "link.open": Of<{ url: string }>;
  /** Returns the agent's spare shell, and starts it if none runs. */
  "shell.open": Of<Id & { size?: Size }, TerminalTab>;
  "terminal.attach": Of<{ terminal: string }>;
  "terminal.detach": Of<{ terminal: string }>;
  "terminal.ack": Of<{ terminal: string; bytes: number }>;
  /** `data` is base64, of at most `MAX_INPUT_BYTES`. A long paste waits for each reply. */
  "terminal.input": Of<{ terminal: string; data: string }>;
  "terminal.resize": Of<{ terminal: string } & Size>;
  /** Ends a shell or extra terminal and removes its tab. */
  "terminal.close": Of<{ terminal: string }>;
  /** A null `grant` means no. */
  "sheet.answer": Of<Id & { grant: string | null }>;
  "notice.dismiss": Of<Id>;
  "preferences.set": Of<Partial<Preferences>>;
  /** `dark` is the theme in force, for programs that ask the terminal for its colours. */
  "view.set": Of<{ selected?: string | null; dark?: boolean }>;
  "settings.permissionMode": Of<{ repo: string; mode: PermissionMode }>;
  "settings.assistiveGrants": Of<{ enabled: boolean }>;
  "settings.claudePath": Of<{ path: string | null }>;
  "settings.updateCheck": Of<{ enabled: boolean }>;
  /** Tries a locked or missing keyring again. */
  "settings.reload": Of<None>;
}

export type CommandName = keyof Commands;
export type Args<Name extends CommandName> = Commands[Name]["args"];
export type Result<Name extends CommandName> = Commands[Name]["result"];
