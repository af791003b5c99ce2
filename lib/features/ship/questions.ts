import type { Commits } from "../../core/git/position.ts";
import { block, commitList, type Fact, line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";

function programs(names: string[]): Fact[] {
  return list("Hooks and programs of the repository that may run", names);
}

export function commitQuestion(
  agent: Named,
  commit: {
    branch: string;
    message: string;
    files: string[];
    repositories: string[];
    programs: string[];
  },
): Question {
  return {
    agent: agent.id,
    title: "Commit every change?",
    body:
      "Git runs the repository's hooks and filters, as it does in your terminal. An agent can edit those.",
    facts: [
      line("Branch", commit.branch),
      block("Message", commit.message),
      ...list("Files", commit.files),
      ...list("Other git repositories, whose files are not included", commit.repositories),
      ...programs(commit.programs),
    ],
    grants: [{ id: "commit", label: "Commit" }],
    denyLabel: "Cancel",
  };
}

export function mergeQuestion(
  agent: Named,
  merge: { branch: string; into: string; commits: Commits; uncommitted: string[] },
): Question {
  return {
    agent: agent.id,
    title: "Merge into your local branch?",
    body:
      "Nothing is pushed and no hook runs. Where that branch is checked out, its files are updated.",
    facts: [
      line("Branch", merge.branch),
      line("Into", merge.into),
      ...commitList(merge.commits),
      ...list("Not committed, so left out", merge.uncommitted),
    ],
    grants: [{ id: "merge", label: "Merge" }],
    denyLabel: "Cancel",
  };
}

export function pushQuestion(agent: Named, push: {
  remote: string;
  address: string;
  branch: string;
  commit: string;
  title: string;
  /** Where a draft pull request would be opened. */
  draftIn: string | null;
  commits: Commits;
  uncommitted: string[];
  programs: string[];
}): Question {
  return {
    agent: agent.id,
    title: push.draftIn ? "Push, and open a draft pull request?" : "Push this branch?",
    body:
      "Pond pushes exactly this commit to this branch, and never forces. Git runs the repository's hooks, as it does in your terminal. An agent can edit those.",
    facts: [
      line("Remote", push.remote),
      line("Address", push.address),
      line("Branch", push.branch),
      line("Commit", push.commit),
      line("Title", push.title),
      ...(push.draftIn ? [line("Pull request into", push.draftIn)] : []),
      ...commitList(push.commits),
      ...list("Not committed, so left out", push.uncommitted),
      ...programs(push.programs),
    ],
    grants: [{ id: "push", label: "Push" }],
    denyLabel: "Cancel",
  };
}
