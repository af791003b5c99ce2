/** Which changes are shown. */
export type Scope =
  /** All the agent's own, those that no commit has, or those since the owner last reviewed. */
  | { kind: "branch" | "uncommitted" | "unreviewed" }
  | { kind: "turn"; turn: number }
  /** From another agent's files to this one's. */
  | { kind: "agent"; other: string };

/** Whether a scope's changes are the agent's own and end at the present files, as a discard needs. */
export function isLive({ kind }: Scope): boolean {
  return kind !== "turn" && kind !== "agent";
}

export type Side = "old" | "new";

/** Git's ids for a file's two versions. Null for one that is not there or was not read. */
export type Versions = Record<Side, string | null>;

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  oldPath: string | null;
  status: "added" | "modified" | "deleted" | "renamed";
  /** What its lines do not show: that it is a link, or has gained or lost the right to run. */
  mode: "link" | "executable" | "not executable" | null;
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
  /** Empty only for someone else's remark on the changes as a whole. */
  path: string;
  /** Which version of the file `line` counts in. */
  side: Side;
  line: number;
  /** For a range, which ends at `line`. */
  startLine?: number;
  /** Git's id for that version. Without it, the line is found again by `quote`. */
  version?: string;
  /** The line as it read when the comment was written. */
  quote: string;
  text: string;
}

/** A comment that has been sent, or that is someone else's. */
export interface Remark extends LineComment {
  id: string;
  /** Null for the owner. Anyone else's `text` is outside text. */
  author: string | null;
  /** Someone else's is offered, and goes with the review only once the owner has chosen it. */
  state: "offered" | "chosen" | "sent" | "closed";
}

/** What another feature gives `addComments`. */
export interface OutsideComment {
  /** Unique in its source. */
  key: string;
  author: string;
  text: string;
  /** Null for a remark on the changes as a whole. */
  path: string | null;
  side?: Side;
  line?: number | null;
  startLine?: number | null;
  /** The commit whose files `line` counts in. For the new side, the default is the present files. */
  commit?: string | null;
  /** The line's text, for when it cannot be read. */
  quote?: string;
}

/** One hunk of a diff without context: where it starts in each version, and how many lines it has. */
export type Shift = [old: number, oldCount: number, fresh: number, freshCount: number];

export interface Review {
  scope: Scope;
  files: ChangedFile[];
  /** Written and not yet sent. */
  comments: LineComment[];
  remarks: Remark[];
  /** From each version that a comment counts in to the one shown, by `shiftsKey`. */
  shifts: Record<string, Shift[]>;
  /** Why the last scan failed. `files` is then from the scan before, so it may be out of date. */
  problem: string | null;
  /** A sentence about changes in the worktree that `files` cannot show. */
  leftOut: string | null;
  /** The files cannot be watched, so they are scanned at intervals and a change shows late. */
  isPolled: boolean;
}

/** Sent for the agent named in `review.watch`, after each scan that finds a difference. */
export type ReviewEvent = { event: "review"; agent: string; review: Review };

/** `hunks` starts at "@@". */
export interface Patch {
  path: string;
  hash: string;
  hunks: string;
  versions: Versions;
}
