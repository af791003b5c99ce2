import { type Arrival, arrivalFacts, mustAsk } from "../../core/agents/arrival.ts";
import { withoutCredentials } from "../../core/git/address.ts";
import type { MergeMethod } from "../../core/git/github.ts";
import type { Commits } from "../../core/git/position.ts";
import type { Decision, WholePullRequest } from "../../core/git/pull_request.ts";
import { changedFiles, commitList, type Fact, line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";
import type { CommitPlan } from "./commit.ts";
import type { Programs } from "./programs.ts";
import type { PushPlan } from "./push.ts";

const DROPPED = "Commits that are not the agent's own, and no longer in the base";
const UNFILTERED = "May be stored without the git filter that they name";

const RUNS_HOOKS =
  "Git runs the repository's hooks, as it does in your terminal. An agent can edit those.";
const DECISIONS: Record<Decision, string> = {
  "approved": "Approved",
  "changes-requested": "Changes were requested",
  "review-required": "A review is required",
};
const METHODS: Record<MergeMethod, string> = {
  SQUASH: "Squash and merge",
  MERGE: "Merge",
  REBASE: "Rebase and merge",
};

function programs(...all: Programs[]): Fact[] {
  const each = (of: (programs: Programs) => string[]) => [...new Set(all.flatMap(of))];
  const shown = [
    ...new Map(all.flatMap(({ shown }) => shown).map((file) => [file.path + file.diff, file]))
      .values(),
  ];
  const changed = each(({ shown, notShown }) => [
    ...shown.map(({ path }) => path),
    ...notShown.map((path) => `${path} (not shown)`),
  ]);
  return [
    ...list("Hooks and programs of the repository that may run", each(({ names }) => names)),
    ...list("Hooks that will not run", each(({ skipped }) => skipped)),
    ...list("New, changed or gone since you last ran them from Pond", changed),
    ...list(
      "The hooks are not contained, and may run any of these files of the agent's",
      each(({ exposed }) => exposed),
    ),
    ...changedFiles(shown),
  ];
}

/** The branch and the title are facts unless the form has them. */
function pushFacts(agent: Named, plan: PushPlan, commit: string): Fact[] {
  const { remote, destination, branch, opening, existing, suggested } = plan;
  return [
    line("Remote", remote.name),
    line("Address", withoutCredentials(destination.address)),
    ...suggested.branch ? [] : [line("Branch", branch)],
    line("Commit", commit),
    ...opening
      ? [line("Pull request into", `${opening.github.slug}, branch ${opening.base}`)]
      : [line("Title", existing ? `#${existing.number} ${existing.title}` : agent.title)],
    ...commitList(plan.dropped, DROPPED),
    ...commitList(plan.commits),
  ];
}

export function commitQuestion(agent: Named, commit: CommitPlan, push?: PushPlan): Question {
  const { branch, head } = commit.position;
  const what = commit.isMerge ? "Commit the merge" : "Commit";
  return {
    agent: agent.id,
    title: !push
      ? `${what}?`
      : push.opening
      ? `${what}, push, and open a draft pull request?`
      : `${what} and push?`,
    body: push
      ? `Pond pushes the new commit only if it is what you see here, and never forces. ${RUNS_HOOKS}`
      : RUNS_HOOKS,
    facts: [
      ...push ? pushFacts(agent, push, `The new one, on ${head}`) : [line("Branch", branch)],
      ...list("Had conflicts, and are taken as they are now", commit.resolved),
      ...list("Other git repositories, whose files are not included", commit.repositories),
      ...list(UNFILTERED, [...commit.unfiltered, ...push?.unfiltered ?? []]),
      ...programs(commit.programs, ...push ? [push.destination.programs] : []),
    ],
    grants: [{ id: "commit", label: push ? "Commit and push" : "Commit" }],
    denyLabel: "Cancel",
  };
}

export function pushQuestion(
  agent: Named,
  push: PushPlan,
  { uncommitted, wasChanged }: { uncommitted: string[]; wasChanged: boolean },
): Question {
  return {
    agent: agent.id,
    title: push.opening ? "Push, and open a draft pull request?" : "Push this branch?",
    body: `${
      wasChanged ? "The commit was made, but a hook changed it, so it has not been pushed. " : ""
    }Pond pushes exactly this commit to this branch, and never forces. ${RUNS_HOOKS}`,
    facts: [
      ...pushFacts(agent, push, push.position.head),
      ...list("Not committed, so left out", uncommitted),
      ...list(UNFILTERED, push.unfiltered),
      ...programs(push.destination.programs),
    ],
    grants: [{ id: "push", label: "Push" }],
    denyLabel: "Cancel",
  };
}

export function notDraftQuestion(
  agent: Named,
  wanted: { into: string; base: string; branch: string; commit: string; title: string },
): Question {
  return {
    agent: agent.id,
    title: "Open an ordinary pull request?",
    body:
      "The branch is pushed, but this repository cannot have drafts. An ordinary pull request is ready for review at once, so GitHub may notify reviewers.",
    facts: [
      line("Pull request into", `${wanted.into}, branch ${wanted.base}`),
      line("Branch", wanted.branch),
      line("Commit", wanted.commit),
      line("Title", wanted.title),
    ],
    grants: [{ id: "open", label: "Open it" }],
    denyLabel: "Not now",
  };
}

function pullRequestFacts(pullRequest: WholePullRequest, repository: string): Fact[] {
  const { number, title, base, commit } = pullRequest;
  return [
    line("Pull request", `#${number} ${title}`),
    line("Into", `${repository}, branch ${base}`),
    line("Commit", commit),
  ];
}

export function readyQuestion(
  agent: Named,
  pullRequest: WholePullRequest,
  repository: string,
): Question {
  return {
    agent: agent.id,
    title: "Mark the pull request ready for review?",
    body: "It stops being a draft, and GitHub notifies its reviewers.",
    facts: pullRequestFacts(pullRequest, repository),
    grants: [{ id: "ready", label: "Mark ready" }],
    denyLabel: "Cancel",
  };
}

/** The two lists of commits are null if the pull request's commit could not be fetched. */
export function mergeThereQuestion(agent: Named, pullRequest: WholePullRequest, merge: {
  repository: string;
  methods: MergeMethod[];
  uncommitted: string[];
  unpushed: Commits | null;
  unseen: Commits | null;
}): Question {
  const { decision, checks, remarks } = pullRequest;
  const named = (wanted: string) =>
    checks.flatMap(({ name, state }) => state === wanted ? name : []);
  const threads = remarks.filter(({ path }) => path !== null).length;
  return {
    agent: agent.id,
    title: "Merge the pull request on GitHub?",
    body:
      "GitHub merges exactly this commit, and nothing if the pull request has moved on. Pond cannot undo a merge.",
    facts: [
      ...pullRequestFacts(pullRequest, merge.repository),
      line(
        "Review",
        `${decision ? DECISIONS[decision] : "No decision"}${
          threads ? `, ${threads} unresolved` : ""
        }`,
      ),
      line(
        "Checks",
        checks.length ? `${named("passing").length} of ${checks.length} pass` : "None",
      ),
      ...list("Failing", named("failing")),
      ...list("Still running", named("pending")),
      ...merge.unseen
        ? commitList(merge.unseen, "Merged too, though the worktree does not have them")
        : [line("Worktree", "It lacks this commit, so Changes has not shown all of it")],
      ...merge.unpushed ? commitList(merge.unpushed, "Not pushed, so left out") : [],
      ...list("Not committed, so left out", merge.uncommitted),
    ],
    grants: merge.methods.toReversed().map((id) => ({ id, label: METHODS[id] })),
    denyLabel: "Cancel",
  };
}

export function updateQuestion(
  agent: Named,
  { from, arrival, isOthers }: { from: string; arrival: Arrival; isOthers?: boolean },
): Question {
  return {
    agent: agent.id,
    title: isOthers ? "Bring in the commits that others pushed?" : "Bring in the base's changes?",
    body: arrival.changes
      ? "They change files that can run commands and steer the agent. A running agent loads those at once."
      : "The project's settings run commands, and this brings commits that were not made here. Those can change what the commands do.",
    facts: [line("Agent", agent.title), line("From", from), ...arrivalFacts(arrival)],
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
