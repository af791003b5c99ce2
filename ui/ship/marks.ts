/** Where an agent's work stands, in words. */
import type { Check, Marks, PullRequest, RemoteCheck } from "../../lib/features/ship/api.ts";
import type { Mark as AnyMark } from "../model/registry.ts";
import { age, plural } from "../model/words.ts";

export interface Mark extends AnyMark {
  kind:
    | "merged"
    | "checks"
    | "base-conflict"
    | "agent-conflict"
    | "pull-request"
    | "behind"
    | "incoming"
    | "review"
    | "stale";
}

export const PULL_REQUEST_WORDS: Record<PullRequest["state"], string> = {
  draft: "Draft",
  open: "Open",
  merged: "Merged",
  closed: "Closed",
};

export const CHECK_LOOKS: Record<Check["state"], Pick<Mark, "icon" | "tone">> = {
  failing: { icon: "close", tone: "danger" },
  pending: { icon: "clock", tone: "attention" },
  passing: { icon: "check", tone: "good" },
};

export const DECISION_LOOKS: Record<NonNullable<PullRequest["decision"]>, Omit<Mark, "kind">> = {
  "approved": { icon: "shield", tone: "good", label: "Approved" },
  "changes-requested": { icon: "pencil", tone: "danger", label: "Changes requested" },
  "review-required": { icon: "search", tone: "muted", label: "Needs a review" },
};

/** Why the remote did not answer, and how old the marks are. */
export function staleWords({ problem, answeredAt }: RemoteCheck): string {
  const old = answeredAt && age(answeredAt, Date.now());
  const since = !old
    ? "It has not answered since Pond started, so the marks may be old."
    : old === "now"
    ? "The marks are from less than a minute ago."
    : `The marks are from ${old} ago.`;
  return `Pond could not check the remote. ${problem} ${since}`;
}

export function openPullRequest(marks: Marks | null): PullRequest | null {
  const found = marks?.pullRequest;
  return found?.state === "draft" || found?.state === "open" ? found : null;
}

export function countChecks(marks: Marks | null, state: Check["state"]): number {
  return openPullRequest(marks)?.checks.filter((check) => check.state === state).length ?? 0;
}

/** The most pressing first. `titleOf` names another agent. */
export function describeMarks(marks: Marks | null, titleOf: (id: string) => string): Mark[] {
  if (!marks) return [];
  const { merged, conflictsWithBase, conflictsWith, pullRequest, behind, incoming, remote } = marks;
  const { decision, remarks = 0 } = openPullRequest(marks) ?? {};
  const checks = (state: Check["state"], words: (count: number) => string): Mark | false => {
    const count = countChecks(marks, state);
    return count > 0 && { kind: "checks", ...CHECK_LOOKS[state], label: words(count) };
  };
  const failing = checks("failing", (count) => `${plural(count, "check")} failing`);
  const rivals = conflictsWith.length === 1
    ? titleOf(conflictsWith[0])
    : plural(conflictsWith.length, "agent");
  const all: (Mark | false | null)[] = [
    merged && pullRequest?.state !== "merged" &&
    { kind: "merged", icon: "merge", tone: "good", label: "Merged" },
    // Without a pull request, all that can be old is the base, which has a warning of its own.
    remote.problem !== null && openPullRequest(marks) &&
    { kind: "stale", icon: "refresh", tone: "attention", label: "Out of date" },
    failing,
    incoming > 0 && !merged && {
      kind: "incoming",
      icon: "down",
      tone: marks.conflictsWithIncoming ? "danger" : "attention",
      label: `${plural(incoming, "commit")} to bring in${
        marks.conflictsWithIncoming ? ", with conflicts" : ""
      }`,
    },
    conflictsWithBase &&
    { kind: "base-conflict", icon: "alert", tone: "danger", label: "Conflicts with base" },
    conflictsWith.length > 0 &&
    {
      kind: "agent-conflict",
      icon: "people",
      tone: "attention",
      label: `Conflicts with ${rivals}`,
    },
    pullRequest && {
      kind: "pull-request",
      icon: pullRequest.state === "merged" ? "merge" : "pull",
      tone: pullRequest.state === "merged" || pullRequest.state === "open" ? "good" : "muted",
      label: `${PULL_REQUEST_WORDS[pullRequest.state]} #${pullRequest.number}`,
    },
    decision ? { kind: "review", ...DECISION_LOOKS[decision] } : remarks > 0 &&
      { kind: "review", icon: "message", tone: "muted", label: plural(remarks, "comment") },
    !failing &&
    (checks("pending", () => "Checks running") || checks("passing", () => "Checks pass")),
    behind > 0 && !merged && !conflictsWithBase &&
    { kind: "behind", icon: "behind", tone: "muted", label: `${behind} behind` },
  ];
  return all.filter((mark) => !!mark);
}
