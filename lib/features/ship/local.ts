/** The steps of shipping that stay on this computer. */
import type { Agent } from "../../core/agents/agent.ts";
import { askAboutPrograms, withPrograms } from "../../core/agents/allow_programs.ts";
import { uncommittedFiles, WorktreeDiff } from "../../core/git/diff.ts";
import type { GitOptions } from "../../core/git/git.ts";
import { advanceBranch, mergedCommit, requireAtRest } from "../../core/git/merge.ts";
import { repositoriesLeftOut, untrackedRepositories } from "../../core/git/other_repositories.ts";
import { listCommits } from "../../core/git/position.ts";
import { commitOf, fetchBranch } from "../../core/git/repository.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { ShipHost } from "./host.ts";
import { programsFor } from "./programs.ts";
import { commitQuestion, mergeQuestion } from "./questions.ts";
import { isRefusal, refusal, REFUSALS } from "./refusals.ts";

/** Hooks may run a project's whole test suite. */
export const WITH_HOOKS: GitOptions = { asUser: true, timeoutMs: 30 * 60_000 };

export async function commitAll(
  host: ShipHost,
  agent: Agent,
  { message, asker }: { message: string; asker: Asker },
): Promise<void> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  const { git, branch } = await host.projects.onBranch(agent);
  const files = await WorktreeDiff.open(git, host.home.scratch, (diff) => diff.uncommitted());
  const repositories = await repositoriesLeftOut(git);
  if (files.length === 0) {
    throw refusal(repositories.length > 0 ? "only-other-repositories" : "nothing-to-commit");
  }
  const programs = await programsFor(git, "commit");
  await host.sheets.ask(
    commitQuestion(agent.record, { branch, message, files, repositories, programs }),
    asker,
  );

  const now = await host.projects.onBranch(agent);
  if (now.branch !== branch) throw refusal("branch-moved");
  if (String(await programsFor(now.git, "commit")) !== String(programs)) {
    throw refusal("changed-meanwhile");
  }
  // Git would store a repository in the worktree as a pointer to a commit that nobody else has.
  const skipped = (await untrackedRepositories(git)).map((path) => `:(exclude,literal)${path}`);
  await git.text(["add", "--all", "--sparse", "--", ".", ...skipped], WITH_HOOKS);
  await git.text(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    ...WITH_HOOKS,
    input: `${message}\n`,
    otherwise: REFUSALS["commit-failed"],
  });
}

/** A merge rather than a rebase, so that a branch which was pushed never needs forcing. */
export async function updateFromBase(host: ShipHost, agent: Agent, asker: Asker): Promise<boolean> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  const before = await host.projects.onBranch(agent);
  if (before.baseRemote) {
    await fetchBranch(before.git, { remote: before.baseRemote, branch: before.base }).catch(
      (error) => {
        if (!isRefusal(error, "no-such-branch")) throw error;
      },
    );
  }
  const { git, branch, base, head, tips } = await host.projects.onBranch(agent);
  const newest = await git.text(["merge-base", "--independent", ...tips]);
  let to = head;
  for (const theirs of newest.split("\n")) {
    to = await mergedCommit(git, {
      branch,
      ours: to,
      theirs,
      message: `Merge ${base} into ${branch}`,
      scratch: host.home.scratch,
    });
  }
  if (to !== head) await advanceBranch(git, { branch, from: head, to });
  return to !== head;
}

export async function mergeLocally(host: ShipHost, agent: Agent, asker: Asker): Promise<void> {
  const { git, branch, base, head, localBase } = await host.projects.onBranch(agent);
  if (!localBase) throw refusal("no-local-base");
  const commits = await listCommits(git, head, [localBase]);
  if (commits.commits.length === 0) throw refusal("nothing-to-ship");
  await requireAtRest(git, base);
  await askAboutPrograms(host, await host.projects.of(agent), asker);
  const uncommitted = await uncommittedFiles(git, host.home.scratch);
  await host.sheets.ask(
    mergeQuestion(agent.record, { branch, into: base, commits, uncommitted }),
    asker,
  );

  const project = await host.projects.git(agent.record.repo);
  const from = await commitOf(project, `refs/heads/${base}`);
  if (!from) throw refusal("no-local-base");
  const to = await mergedCommit(project, {
    branch: base,
    ours: from,
    theirs: head,
    message: `Merge ${branch}`,
    scratch: host.home.scratch,
  });
  await advanceBranch(project, { branch: base, from, to });
  agent.observe({ ownCommit: head });
}
