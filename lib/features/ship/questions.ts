import { type Arrival, arrivalFacts, mustAsk } from "../../core/agents/arrival.ts";
import type { Commits } from "../../core/git/position.ts";
import { block, changedFiles, commitList, type Fact, line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";
import type { Programs } from "./programs.ts";

const DROPPED = "Commits that are not the agent's own, and no longer in the base";
const UNFILTERED = "May be stored without the git filter that they name";

function programs({ names, skipped, shown, notShown }: Programs): Fact[] {
  const changed = [
    ...shown.map(({ path }) => path),
    ...notShown.map((path) => `${path} (not shown)`),
  ];
  return [
    ...list("Hooks and programs of the repository that may run", names),
    ...list("Hooks that will not run", skipped),
    ...list("New, changed or gone since you last ran them from Pond", changed),
    ...changedFiles(shown),
  ];
}

export function commitQuestion(
  agent: Named,
  commit: {
    branch: string;
    message: string;
    files: string[];
    repositories: string[];
    unfiltered: string[];
    programs: Programs;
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
      ...list(UNFILTERED, commit.unfiltered),
      ...programs(commit.programs),
    ],
    grants: [{ id: "commit", label: "Commit" }],
    denyLabel: "Cancel",
  };
}

export function updateQuestion(
  agent: Named,
  { base, arrival }: { base: string; arrival: Arrival },
): Question {
  return {
    agent: agent.id,
    title: "Bring in the base's changes?",
    body: arrival.changes
      ? "They change files that can run commands and steer the agent. A running agent loads those at once."
      : "The project's settings run commands, and the base has commits that were not made here. Those can change what the commands do.",
    facts: [line("Agent", agent.title), line("From", base), ...arrivalFacts(arrival)],
    grants: [{ id: "update", label: "Update" }],
    denyLabel: "Cancel",
  };
}

export function mergeQuestion(
  agent: Named,
  merge: {
    branch: string;
    into: string;
    commits: Commits;
    dropped: Commits;
    uncommitted: string[];
    unfiltered: string[];
    arrival: Arrival;
  },
): Question {
  return {
    agent: agent.id,
    title: "Merge into your local branch?",
    body:
      `Nothing is pushed and no hook runs. Where that branch is checked out, its files are updated.${
        mustAsk(merge.arrival)
          ? " This changes what agents run or obey, and those that start from your default branch do not ask about it."
          : ""
      }`,
    facts: [
      line("Branch", merge.branch),
      line("Into", merge.into),
      ...commitList(merge.dropped, DROPPED),
      ...commitList(merge.commits),
      ...list("Not committed, so left out", merge.uncommitted),
      ...list(UNFILTERED, merge.unfiltered),
      ...arrivalFacts(merge.arrival),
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
  dropped: Commits;
  uncommitted: string[];
  unfiltered: string[];
  programs: Programs;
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
      ...commitList(push.dropped, DROPPED),
      ...commitList(push.commits),
      ...list("Not committed, so left out", push.uncommitted),
      ...list(UNFILTERED, push.unfiltered),
      ...programs(push.programs),
    ],
    grants: [{ id: "push", label: "Push" }],
    denyLabel: "Cancel",
  };
}
