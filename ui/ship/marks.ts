/** Where an agent's work stands, in words. */
import type { Check, PullRequest } from "../../lib/core/git/github.ts";
import type { Marks } from "../../lib/features/ship/api.ts";
import type { Mark as AnyMark } from "../model/registry.ts";
import { plural } from "../model/words.ts";

export interface Mark extends AnyMark {
  kind: "merged" | "checks" | "base-conflict" | "agent-conflict" | "pull-request" | "behind";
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
  const { merged, conflictsWithBase, conflictsWith, pullRequest, behind } = marks;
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
    failing,
    conflictsWithBase &&
    { kind: "base-conflict", icon: "alert", tone: "danger", label: "Conflicts with base" },
    conflictsWith.length > 0 &&
    { kind: "agent-conflict", icon: "alert", tone: "attention", label: `Conflicts with ${rivals}` },
    pullRequest && {
      kind: "pull-request",
      icon: pullRequest.state === "merged" ? "merge" : "pull",
      tone: pullRequest.state === "merged" || pullRequest.state === "open" ? "good" : "muted",
      label: `${PULL_REQUEST_WORDS[pullRequest.state]} #${pullRequest.number}`,
    },
    !failing &&
    (checks("pending", () => "Checks running") || checks("passing", () => "Checks pass")),
    behind > 0 && !merged && !conflictsWithBase &&
    { kind: "behind", icon: "behind", tone: "muted", label: `${behind} behind` },
  ];
  return all.filter((mark) => !!mark);
}
