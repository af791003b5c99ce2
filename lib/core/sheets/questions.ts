/** The questions about agents and their work. Outside text goes only into `facts`. */
import type { Losses } from "../../features/archive/losses.ts";
import type { Commits } from "../git/position.ts";
import type { Args } from "../../apps/daemon/api.ts";
import type { SensitiveChanges } from "../worktrees/steering/changes.ts";
import { block, commitList, type Fact, line, list } from "./facts.ts";
import type { Named, Question } from "./sheets.ts";

export function shellAccessQuestion(
  agent: Named,
  { session, wants }: { session: number; wants: string },
): Question {
  return {
    agent: agent.id,
    title: "Let a shell control your agents?",
    body:
      "A program outside Pond wants an agent that it did not start. Allow it only if you have just run a pond command yourself: an agent could be behind it. That terminal session can then read, prompt and stop every agent, until it or the daemon ends.",
    facts: [
      line("It asks to", wants),
      line("Agent", agent.title),
      line("Session", String(session)),
    ],
    grants: [{ id: "allow", label: "Allow this shell" }],
    denyLabel: "Don't allow",
  };
}

export function newAgentQuestion(
  asker: Named,
  wanted: Args<"agent.new">,
): Question {
  return {
    agent: asker.id,
    title: "Let this agent start another?",
    body: "The new agent gets its own worktree and uses your Claude sign-in.",
    facts: [
      line("Asked by", asker.title),
      line("Folder", wanted.repo),
      ...(wanted.title ? [line("Title", wanted.title)] : []),
      ...(wanted.base ? [line("Base", wanted.base)] : []),
      ...(wanted.branch ? [line("On the branch", wanted.branch)] : []),
      ...(wanted.pullRequest ? [line("On the pull request", `#${wanted.pullRequest}`)] : []),
      ...(wanted.adopt ? [line("In the worktree", wanted.adopt)] : []),
      ...(wanted.repoSettings === false ? [line("The repository's settings", "Left out")] : []),
      ...(wanted.prompt ? [block("Prompt", wanted.prompt)] : []),
    ],
    grants: [{ id: "start", label: "Start the agent" }],
    denyLabel: "Don't start",
  };
}

export function repoSettingsQuestion(
  agent: Named,
  { shown, notShown, branch }: SensitiveChanges & { branch: string },
): Question {
  return {
    agent: agent.id,
    title: "Use this tree's changed settings?",
    body:
      "These files can run commands and steer the agent, and they differ from the project's default branch. Without the repository's settings, Claude Code loads only your own: none of the repository's hooks, MCP servers, skills or CLAUDE.md.",
    facts: [
      line("Agent", agent.title),
      line("Compared with", branch),
      ...list("Changed, but not shown", notShown),
      ...shown.flatMap(({ path, diff }): Fact[] => [
        line("File", path),
        { label: "Change", text: diff, form: "diff" },
      ]),
    ],
    grants: [
      { id: "without", label: "Start without them" },
      { id: "with", label: "Start with them" },
    ],
    denyLabel: "Don't start",
  };
}

function programs(names: string[]): Fact[] {
  return list("Hooks and programs of the repository that may run", names);
}

export function commitQuestion(
  agent: Named,
  commit: { branch: string; message: string; files: string[]; programs: string[] },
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

export function deleteQuestion(agent: Named, losses: Losses): Question {
  const { folder, branch, commits, leftBehind, uncommitted, ignored, skillOutput, unchecked } =
    losses;
  const isEmpty = [commits, leftBehind, uncommitted, ignored, skillOutput].every(({ length }) =>
    length === 0
  );
  return {
    agent: agent.id,
    title: "Delete this agent?",
    body: unchecked
      ? "Pond could not check what this would lose, so assume that there is unsaved work. It cannot be undone."
      : isEmpty
      ? "No work would be lost. Claude Code keeps the conversation in its own history."
      : "The work listed here is lost for good. Archive the agent instead to keep it.",
    facts: [
      line("Agent", agent.title),
      ...(folder ? [line("Folder removed", folder)] : []),
      ...(branch ? [line("Branch deleted", branch)] : []),
      ...list("Commits on no other branch", commits),
      ...list("Earlier commits that only its reflog holds", leftBehind),
      ...list("Changes not committed", uncommitted),
      ...list("Ignored files", ignored),
      ...list("Output of skills", skillOutput),
    ],
    grants: [{ id: "delete", label: "Delete" }],
    denyLabel: "Keep it",
  };
}
