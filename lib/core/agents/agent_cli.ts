/** What Pond must know of an agent CLI. Each folder in lib/clis implements it. */
import type { Environment } from "../../os/platform/system.ts";
import type { Login } from "../../os/process/login_shell.ts";
import type { PermissionMode } from "../settings/permission_modes.ts";
import type { Row } from "../terminal/types.ts";
import type { CliSteering } from "../worktrees/steering/files.ts";
import type { IsPersonal } from "../worktrees/personal_files.ts";
import type { Attachment } from "./attachments.ts";
import type { Report, Showing } from "./status.ts";
import type { Transcripts } from "./transcripts.ts";

export type Cursor = { x: number; y: number };

/** A CLI's program, and the login shell that found it. */
export interface Installed {
  program: string;
  login: Login;
}

/**
 * Where the agent's commands run. "blocked" runs none. With a null `enter` they run outside any
 * sandbox, each with a warning.
 */
export type Confinement = "off" | "blocked" | { enter: string | null };

/**
 * What the CLI's administrator has turned off: Pond's hooks, Pond's own MCP tools, all servers that
 * a launch brings, or something that a skill's sandbox rests on.
 */
export type Restriction = "hooks" | "tools" | "servers" | "confinement";

/** The owner's checkout, as it stands to an agent's worktree. */
export interface Checkout {
  top: string;
  /** The folder in it that matches the one in which the agent starts. */
  folder: string;
  worktree: string;
  /** Its personal files that could not be copied into the worktree, from the top. */
  lacking: string[];
}

/** The way into a contained agent's sandbox. */
export interface Containment {
  /** `enter "" COMMAND...` runs a command inside. See `writeEnter`. */
  enter: string;
  /** Real paths: its worktree, and where in that the CLI starts. */
  worktree: string;
  folder: string;
  /** The PATH inside. */
  path: string;
  /** A folder for the CLI's temporary files, which commands can read and not write. */
  cliTemp: string;
  /** What tools may read, in each spelling, what they may write, and what of that they may not. */
  files: { read: string[]; write: string[]; fixed: string[] };
  /** Where the user's credentials are. */
  credentials: string[];
  /** Whether the kernel keeps commands from writing the worktree's settings for a CLI. */
  holdsSettings: boolean;
  /** What the model should know of its ports and network. */
  instructions: string;
}

/** What features may change before a launch. */
export interface LaunchPlan {
  readonly installed: Installed;
  readonly restrictions: Restriction[];
  readonly contained: boolean;
  /** Null unless the agent is contained. */
  readonly containment: Containment | null;
  /** More MCP servers: for each name, the subcommand of `pond` that serves it. */
  servers: Record<string, string>;
  confinement: Confinement;
}

export interface Launch extends LaunchPlan {
  /** Holds this run's files, and is removed when it ends. */
  folder: string;
  /** The `pond` executable and the Pond folder, for hooks and MCP servers. */
  pond: string;
  pondHome: string;
  worktree: string;
  /** Where in the worktree it starts. */
  workingFolder: string;
  /** One of the CLI's `modes`. */
  mode: PermissionMode;
  /** Null leaves it to the CLI. */
  model: string | null;
  effort: string | null;
  /** Whether it works on someone else's task, for which Pond's needs go before the user's settings. */
  isKeptManual: boolean;
  /** Someone else's task or code gets nothing that the owner keeps for this project alone. */
  isStrangers: boolean;
  repoSettings: boolean;
  /** Null for an adopted worktree, which has what the owner put there. */
  checkout: Checkout | null;
  /** `resume` is what `findConversation` gave. */
  conversation: { id: string; resume: string | null };
  prompt?: { text: string; submit: boolean };
  /**
   * For a CLI that runs commands unasked in a sandbox of its own, the paths that those may read:
   * the system, toolchains, the repository, and those of `wanted` that exist. None holds the user's
   * credentials, a conversation of any CLI, or the rest of Pond's folder.
   */
  readable(wanted: string[]): string[];
  /** Tells the user what the run goes without. */
  warn(text: string): void;
}

/** What a call of one of the CLI's own tools would do. */
export type ToolUse =
  /** A shell command, which `Confinement` covers, or a tool that touches no file, program or address. */
  | { does: "nothing-more" }
  /** `path` is absolute, and null if the call could mean more than one place. */
  | {
    does: "read" | "write" | "search";
    path: string | null;
    /** Set for a search that lists names and opens no file. */
    namesOnly?: boolean;
    /** Whether a real path is where the CLI keeps this conversation's long results. */
    isOwnOutput(real: string): boolean;
    /** Whether a real path is where the CLI keeps plans. */
    isPlan?(real: string): boolean;
  }
  /** An MCP tool is named `mcp__SERVER__TOOL`. */
  | { does: "unknown"; tool: string; loadsOwnersSkill?: boolean };

/** Empty for a call that goes on to the CLI's own rules and prompts. There is no "allow". */
export interface ToolVerdict {
  refusal?: string;
  /** The file to use in place of the one named. */
  path?: string;
}

/** One of the account's allowances. `name` is Pond's own word for it, such as "5-hour". */
export interface Limit {
  name: string;
  percent: number;
  /** In milliseconds since 1970. */
  resetsAt: number | null;
}

export interface Usage {
  /** Of this conversation. It may start from nothing again in a new run. */
  costUsd: number | null;
  contextPercent: number | null;
  limits: Limit[];
}

export interface UsageSources {
  /** What the CLI's own hook has just passed to `self.usage`, unchecked. Absent otherwise. */
  told?: unknown;
  conversation: { id: string; transcript: string | null };
  login: Environment;
}

export interface AgentCli {
  /** Its command. Settings are stored under this name. */
  id: string;
  name: string;
  /** For its terminal's tab. */
  shortName: string;
  /** The oldest version that Pond runs, and the command that gets a newer one. */
  oldestVersion: string;
  updateCommand: string;
  /** Where its installers put it, from the home folder. Searched after the login shell's PATH. */
  installFolders: string[];
  /** What to do about its `restrictions`. */
  restrictionsAdvice: string;
  modes: readonly PermissionMode[];
  /** Those to suggest. It may know others. */
  models: readonly string[];
  /** All that it has, from the least. */
  efforts: readonly string[];
  steering: CliSteering;
  /** Which untracked files of the checkout are copied into a worktree for it. */
  isPersonal: IsPersonal;
  /** The variables that it sets for its children, which a new run must not inherit. */
  marks: RegExp;
  /** Those of the login shell's variables that it needs to sign in and reach its provider. */
  signInVariables(login: Environment): string[];

  restrictions(login: Environment): Promise<Restriction[]>;
  /** Null if there is none to resume. `transcript` is as in the agent's record. */
  findConversation(
    conversation: { id: string; transcript: string | null },
    login: Environment,
  ): string | null;
  /**
   * Makes a new conversation in the CLI's own store, for an agent that runs in `folder`, with what
   * was said until that time. Null if it cannot. Without this, a fork gets only files.
   */
  forkConversation?(
    conversation: { id: string; transcript: string | null; until: string },
    where: { env: Environment; folder: string; program(): Promise<string> },
  ): Promise<{ id: string; transcript: string } | null>;
  /** Writes the run's files into its folder, and returns its arguments. None skips a prompt. */
  prepare(launch: Launch): string[] | Promise<string[]>;
  /** What the run needs in its environment, beside the login shell's. */
  variables?(launch: Launch): Environment;

  /** Reads one report of its status. Undefined if that says nothing about the main conversation. */
  readReport(fields: URLSearchParams): Report | undefined;
  /** For a CLI whose report of a failure does not say why: whether that was a usage limit. */
  failedAtLimit?(sources: UsageSources): Promise<boolean>;
  /** Asked at each change of status and for each `self.usage`. Null if there is nothing new. */
  readUsage?(sources: UsageSources): Usage | null | Promise<Usage | null>;
  readScreen(rows: Row[], cursor: Cursor): Showing;
  readDraft(rows: Row[], cursor: Cursor): string;
  /** Whether a draft is this paste, with nobody's keys in front of it. */
  isDraftOf(draft: string, pasted: string): boolean;
  /** The text to paste so that it is a plain prompt, and never one of the CLI's commands. */
  promptToPaste(text: string): string;
  /** The words in a prompt that give the model an attachment. Without it, a sentence names the file. */
  mention?(file: Attachment): string;
  /** Without it, its conversations cannot be searched or shown. */
  transcripts?: Transcripts;
  /** Where its input box differs from the usual. */
  input?: {
    /** Submits a draft in place of Return, if a dialog that opens over the draft would take that. */
    submitKey?: string;
    /** It shows before the CLI is ready, so only a report says that the CLI is idle. */
    showsEarly?: boolean;
    /** No argument fills it, so Pond pastes a first prompt that is not to be submitted. */
    startsEmpty?: boolean;
    /** It attaches an image whose address is pasted by itself. */
    takesImages?: boolean;
  };
  /**
   * Whether a hook holds each prompt while it awaits `agent.turn.announce`, and gives the model
   * each `promptNote`. If not, Pond holds the owner's Return instead.
   */
  holdsPrompts?(restrictions: Restriction[]): boolean;

  /**
   * The arguments with which it answers one prompt from standard input and ends, with no tool that
   * changes anything, and no hook or MCP server. Without it, it gives no second opinion.
   */
  askArguments?(login: Environment): string[];

  /**
   * Only for a CLI whose shell commands can be wrapped, and which brings each tool call and prompt
   * to the `toolCall` and `prompt` hooks. Without it, no skill runs.
   */
  confinement?: {
    /** What its commands must read, beside the project. */
    needs(installed: Installed): string[];
    /** Holds from the next command and tool call on. Commands that are running stay as they began. */
    change(folder: string, confinement: Confinement): void;
  };

  /**
   * Only for a CLI that, given a launch's `containment`, runs each command through its `enter`, and
   * has each other tool work inside, pass the `toolCall` hook, or be off.
   */
  containment?: {
    /** What its commands must read, beside the worktree. */
    needs(installed: Installed): string[];
  };
}
