import type { PullRequest } from "../../core/git/github.ts";

export type { Check, PullRequest } from "../../core/git/github.ts";

/** Where an agent's work stands. */
export interface Marks {
  files: number;
  added: number;
  removed: number;
  /** How many files differ from the last commit. */
  uncommitted: number;
  /** The default branch, once it has taken the place of a base that is gone. */
  newBase?: string;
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
