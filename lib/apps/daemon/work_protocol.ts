/** The part of the protocol about an agent's work: its worktree, review, shipping and archive. */
import type { Id, None, Of } from "../../protocol/command_types.ts";

/** "shell" is the owner's spare one; "extra" is one that the agent opened through `pond mcp`. */
export type TerminalKind = "claude" | "setup" | "run" | "shell" | "extra";

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  oldPath: string | null;
  status: "added" | "modified" | "deleted" | "renamed";
  added: number;
  removed: number;
  /** "huge" has a patch, to be shown on request. "binary" and "too-large" have none. */
  form: "text" | "huge" | "binary" | "too-large";
  /** Changes whenever the file's diff does. */
  hash: string;
  /** Whether the owner marked it as viewed at this hash. */
  viewed: boolean;
}

export interface LineComment {
  path: string;
  /** Which version of the file `line` counts in. */
  side: "old" | "new";
  line: number;
  /** The line as it read when the comment was written. */
  quote: string;
  text: string;
}

/** A worktree's changes from its merge base, committed or not. */
export interface Review {
  files: ChangedFile[];
  /** Written and not yet sent. */
  comments: LineComment[];
  /** Why the last scan failed. `files` is then from the scan before, so it may be out of date. */
  problem: string | null;
}

export interface Check {
  name: string;
  state: "passing" | "failing" | "pending";
  url: string | null;
}

export interface PullRequest {
  number: number;
  url: string;
  state: "draft" | "open" | "merged" | "closed";
  checks: Check[];
}

/** Where an agent's work stands. */
export interface Marks {
  files: number;
  added: number;
  removed: number;
  /** How many files differ from the last commit. */
  uncommitted: number;
  /** Commits, against the base. */
  ahead: number;
  behind: number;
  /** Commits that the remote's copy of the branch lacks. Null with no remote. */
  unpushed: number | null;
  /** Whether the base has the branch's commits, by a merge or a squash. */
  merged: boolean;
  conflictsWithBase: boolean;
  /** The agents whose changes, committed or not, conflict with this one's. */
  conflictsWith: string[];
  pullRequest: PullRequest | null;
}

export interface PullRequestPreview {
  title: string;
  branch: string;
  base: string;
  remote: string | null;
  commits: { id: string; subject: string }[];
  /** Commits beyond the ones listed. */
  moreCommits: number;
}

/** Sealed. Bash runs each in the worktree. */
export interface ProjectCommands {
  setup: string | null;
  run: string | null;
}

/** A command found in the repository. Outside text, which runs only once the owner has set it. */
export interface Suggestion {
  kind: keyof ProjectCommands;
  command: string;
  /** The file that it comes from. */
  source: string;
}

/** What a new agent works on, in place of a fresh branch. At most one. */
export interface Source {
  branch?: string;
  pullRequest?: number;
  /** The folder of an existing linked worktree. Pond never removes it. */
  adopt?: string;
}

/** Sent for the agent named in `review.watch`, after each scan that finds a difference. */
export type WorkEvent = { event: "review"; agent: string; review: Review };

export interface WorkCommands {
  /** A unified diff, in base64 since files need not be UTF-8. */
  "agent.diff": Of<Id & { binary?: boolean }, { base64: string }>;
  "agent.pr": Of<{ id?: string }, PullRequestPreview>;
  /** Of its worktree, or of its archive. */
  "agent.disk": Of<Id, { bytes: number }>;
  /** Asks through a sheet that says what would be lost. */
  "agent.delete": Of<Id>;

  /** The window watches one agent at a time. This replaces any earlier watch. */
  "review.watch": Of<Id, Review>;
  "review.unwatch": Of<None>;
  /**
   * Each file's hunks from the watched agent's last scan, starting at "@@". A reply stops at a few
   * megabytes, so ask again for the paths that it leaves out. It has the first that still exists.
   */
  "review.patches": Of<Id & { paths: string[] }, { path: string; hash: string; hunks: string }[]>;
  /** A null `hash` clears the mark. */
  "review.viewed": Of<Id & { path: string; hash: string | null }>;
  /** Stores the unsent comments, so that they outlast the window. */
  "review.draft": Of<Id & { comments: LineComment[] }>;
  /** One guarded write. The stored comments are cleared only if it succeeds. */
  "review.send": Of<Id & { comments: LineComment[] }>;

  /** Renews the marks of one agent or all. With `remote` it also fetches, and asks GitHub. */
  "marks.refresh": Of<{ id?: string; remote?: boolean }>;
  /** Commits every change, after a sheet. */
  "ship.commit": Of<Id & { message: string }>;
  /** Fetches the base and merges it into the branch. A conflict is refused and changes nothing. */
  "ship.update": Of<Id, { changed: boolean }>;
  /** Merges the branch into the local base branch, after a sheet. */
  "ship.merge": Of<Id>;
  /**
   * Pushes after a sheet, and opens a draft pull request if the branch has none. `problem` says why
   * none was opened after a push that succeeded.
   */
  "ship.push": Of<
    Id & { title: string; body: string },
    { pullRequest: PullRequest | null; problem: string | null }
  >;
  /** Tells the agent which checks fail, in one guarded write. */
  "ship.sendChecks": Of<Id>;

  /** Starts the project's run command in the agent's "run" terminal. */
  "run.start": Of<Id & { size?: { cols: number; rows: number } }>;
  /** Ends its processes, and keeps its screen. */
  "run.stop": Of<Id>;
  "editor.open": Of<Id>;
  "project.suggestions": Of<{ repo: string }, Suggestion[]>;
  /** The repository's linked worktrees that no agent has. */
  "project.worktrees": Of<{ repo: string }, { path: string; branch: string }[]>;
  "settings.command": Of<{ repo: string; kind: keyof ProjectCommands; command: string | null }>;
  /** A program's name or path. With null, Pond uses the first well-known editor that it finds. */
  "settings.editor": Of<{ program: string | null }>;
}
