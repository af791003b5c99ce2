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

/** An agent's own changes, committed or not. */
export interface Review {
  files: ChangedFile[];
  /** Written and not yet sent. */
  comments: LineComment[];
  /** Why the last scan failed. `files` is then from the scan before, so it may be out of date. */
  problem: string | null;
  /** A sentence about changes in the worktree that `files` cannot show. */
  leftOut: string | null;
}

/** Sent for the agent named in `review.watch`, after each scan that finds a difference. */
export type ReviewEvent = { event: "review"; agent: string; review: Review };

/** `hunks` starts at "@@". */
export interface Patch {
  path: string;
  hash: string;
  hunks: string;
}
