/** The steps of shipping that stay on this computer. */
import type { Agent } from "../../core/agents/agent.ts";
import type { Parts } from "../../core/agents/parts.ts";
import { hasOwnFilter } from "../../core/git/config_guard.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import type { Git, GitOptions } from "../../core/git/git.ts";
import { advanceBranch, mergedCommit } from "../../core/git/merge.ts";
import { listCommits, type Position, positionOf } from "../../core/git/position.ts";
import { commitOf, fetchBranch } from "../../core/git/repository.ts";
import { isMidOperation } from "../../core/git/worktree.ts";
import { isRefusal, Refusal } from "../../core/refusals.ts";
import { commitQuestion, mergeQuestion } from "../../core/sheets/questions.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { RefName } from "../../base/text/checked.ts";
import { programsFor } from "./programs.ts";

/** Hooks may run a project's whole test suite. */
export const WITH_HOOKS: GitOptions = { asUser: true, timeoutMs: 30 * 60_000 };

/** The agent's worktree, which must be on a branch and at rest. */
export async function onBranch(
  { projects }: Parts,
  agent: Agent,
): Promise<Position & { git: Git; branch: string }> {
  const git = await projects.worktreeOf(agent);
  if (await isMidOperation(git)) throw new Refusal("git-busy");
  const position = await positionOf(git, agent.record.base);
  const branch = RefName.safeParse(position.branch).data;
  if (!branch) throw new Refusal("detached");
  return { ...position, git, branch };
}

export async function commitAll(
  parts: Parts,
  agent: Agent,
  { message, asker }: { message: string; asker: Asker },
): Promise<void> {
  const { git, branch } = await onBranch(parts, agent);
  const files = await uncommittedFiles(git, parts.home.scratch);
  if (files.length === 0) throw new Refusal("nothing-to-commit");
  const programs = await programsFor(git, "commit");
  await parts.sheets.ask(commitQuestion(agent.record, { branch, message, files, programs }), asker);

  const now = await onBranch(parts, agent);
  if (now.branch !== branch) throw new Refusal("branch-moved");
  if (String(await programsFor(now.git, "commit")) !== String(programs)) {
    throw new Refusal("changed-meanwhile");
  }
  if (hasOwnFilter(git.config)) {
    // A file that was checked out unfiltered, and not changed since, would be encoded twice.
    const input = `${(await uncommittedFiles(git, parts.home.scratch)).join("\0")}\0`;
    await git.text(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
      ...WITH_HOOKS,
      input,
    });
  } else await git.text(["add", "--all"], WITH_HOOKS);
  await git.text(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    ...WITH_HOOKS,
    input: `${message}\n`,
    otherwise: "commit-failed",
  });
}

/** A merge rather than a rebase, so that a branch which was pushed never needs forcing. */
export async function updateFromBase(parts: Parts, agent: Agent): Promise<boolean> {
  const before = await onBranch(parts, agent);
  if (before.remote) {
    await fetchBranch(before.git, { remote: before.remote, branch: before.base }).catch((error) => {
      if (!isRefusal(error, "no-such-branch")) throw error;
    });
  }
  const { git, branch, base, head, tips } = await onBranch(parts, agent);
  const newest = await git.text(["merge-base", "--independent", ...tips]);
  let to = head;
  for (const theirs of newest.split("\n")) {
    to = await mergedCommit(git, { ours: to, theirs, message: `Merge ${base} into ${branch}` });
  }
  if (to !== head) await advanceBranch(git, { branch, from: head, to });
  return to !== head;
}

export async function mergeLocally(parts: Parts, agent: Agent, asker: Asker): Promise<void> {
  const { git, branch, base, head, localBase } = await onBranch(parts, agent);
  if (!localBase) throw new Refusal("no-local-base");
  const commits = await listCommits(git, head, [localBase]);
  if (commits.commits.length === 0) throw new Refusal("nothing-to-ship");
  const uncommitted = await uncommittedFiles(git, parts.home.scratch);
  await parts.sheets.ask(
    mergeQuestion(agent.record, { branch, into: base, commits, uncommitted }),
    asker,
  );

  const project = await parts.projects.git(agent.record.repo);
  const from = await commitOf(project, `refs/heads/${base}`);
  if (!from) throw new Refusal("no-local-base");
  const to = await mergedCommit(project, { ours: from, theirs: head, message: `Merge ${branch}` });
  await advanceBranch(project, { branch: base, from, to });
  agent.save({ ownCommit: head });
}
