import type { Check, Decision, PullRequestSummary } from "../../core/git/pull_request.ts";

export type { Check, Remark } from "../../core/git/pull_request.ts";

export interface PullRequest extends PullRequestSummary {
  checks: Check[];
  decision: Decision | null;
  /** How many comments it has that are not resolved. */
  remarks: number;
}

/** Where an agent's work stands. */
export interface Marks {
  files: number;
  added: number;
  removed: number;
  /** How many files differ from the last commit. */
  uncommitted: number;
  /** Whether a merge waits for its commit. */
  isMerging: boolean;
  /** The default branch, once it has taken the place of a base that is gone. */
  newBase?: string;
  /** The owner's branch that a local merge would move, if there is one. */
  localBase?: string;
  /** Commits, against the base. */
  ahead: number;
  behind: number;
  /** Commits that the remote's copy of the branch lacks. Null with no remote. */
  unpushed: number | null;
  /** Commits of the remote's copy that the branch lacks. */
  incoming: number;
  /** Whether the base has the branch's commits, by a merge or a squash. */
  merged: boolean;
  /** Whether the base has its earlier work by a squash, which git has yet to learn by an update. */
  wasSquashed: boolean;
  /** These three count changes that are not committed too. */
  conflictsWithBase: boolean;
  conflictsWithIncoming: boolean;
  /** The agents whose changes conflict with this one's. */
  conflictsWith: string[];
  pullRequest: PullRequest | null;
  remote: RemoteCheck;
}

export interface RemoteCheck {
  isGitHub: boolean;
  /** When the remote last answered in full, since the daemon started. */
  answeredAt: string | null;
  /** Why it did not the last time. */
  problem: string | null;
}

/** `subject` and `body` are a commit's, and `title` and `description` a pull request's. */
export const TEXT_NAMES = ["subject", "body", "branch", "title", "description"] as const;
export type TextName = (typeof TEXT_NAMES)[number];
export type Texts = Partial<Record<TextName, string>>;

/** The part of a commit's or a push's sheet that the owner edits. */
export interface ShipForm {
  kind: "ship";
  /** Its fields, each with Pond's own text for it. */
  suggested: Texts;
  proposed: Texts;
  typed: Texts;
  /** The first of the files to commit. The rest are all committed. */
  files: { path: string; mayLeaveOut: boolean }[];
  /** Those that start without a tick, as the owner last left them. */
  unticked: string[];
  moreFiles: number;
}

/** What a field holds. A title that nobody has written follows the commit's subject. */
export function textsOf({ suggested, proposed, typed }: ShipForm): Texts {
  const all = { ...suggested, ...proposed, ...typed };
  if (!all.title && typed.title === undefined) all.title = all.subject;
  return Object.fromEntries(
    TEXT_NAMES.flatMap((name) => name in suggested ? [[name, all[name] ?? ""]] : []),
  );
}

/** What failed in an agent's "git" terminal, in Pond's own words. */
export interface GitFailure {
  terminal: string;
  sentence: string;
}
