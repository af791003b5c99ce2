/** The steps of shipping that stay on this computer. */
import type { Agent } from "../../core/agents/agent.ts";
import { askAboutPrograms, withPrograms } from "../../core/agents/allow_programs.ts";
import { arrivalByMerge, mustAsk } from "../../core/agents/arrival.ts";
import { loginOf } from "../../core/agents/from_checkout.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import { withDropped } from "../../core/git/dropped.ts";
import type { GitOptions } from "../../core/git/git.ts";
import { advanceBranch, mergedCommit, requireAtRest } from "../../core/git/merge.ts";
import { repositoriesLeftOut } from "../../core/git/other_repositories.ts";
import { listCommits } from "../../core/git/position.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { commitOf } from "../../core/git/repository.ts";
import { inScratch } from "../../core/git/scratch.ts";
import { adoptStaged, stageAside } from "../../core/git/staging.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { checkCommits, checkStaged } from "./filter_guard.ts";
import type { ShipHost } from "./host.ts";
import { programsFor } from "./programs.ts";
import { commitQuestion, mergeQuestion, updateQuestion } from "./questions.ts";
import { refusal, REFUSALS } from "./refusals.ts";

/** Hooks may run a project's whole test suite. */
export const WITH_HOOKS: GitOptions = { asUser: true, timeoutMs: 30 * 60_000 };

export async function commitAll(
  host: ShipHost,
  agent: Agent,
  { message, asker }: { message: string; asker: Asker },
): Promise<void> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  const { git, branch, head } = await host.projects.onBranch(agent);
  const env = await inScratch(host.home.scratch, async (folder) => {
    const { tree, files } = await stageAside(git, head, folder);
    const repositories = await repositoriesLeftOut(git);
    if (files.length === 0) {
      throw refusal(repositories.length > 0 ? "only-other-repositories" : "nothing-to-commit");
    }
    const unfiltered = await checkStaged(git, { head, tree });
    const login = await loginOf(host, agent);
    const programs = await programsFor(host, agent, { git, login, action: "commit" });
    const question = commitQuestion(agent.record, {
      branch,
      message,
      files,
      repositories,
      unfiltered,
      programs,
    });
    await host.sheets.ask(question, asker);

    const now = await host.projects.onBranch(agent);
    if (now.branch !== branch || now.head !== head) throw refusal("branch-moved");
    const { digest } = await programsFor(host, agent, { git: now.git, login, action: "commit" });
    if (digest !== programs.digest) throw refusal("changed-meanwhile");
    await programs.noteRun();
    await adoptStaged(git, folder);
    return programs.env;
  });
  await git.text(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    ...WITH_HOOKS,
    env,
    input: `${message}\n`,
    otherwise: REFUSALS["commit-failed"],
  });
}

/** A merge rather than a rebase, so that a branch which was pushed never needs forcing. */
export async function updateFromBase(
  host: ShipHost,
  agent: Agent,
  asker: Asker,
): Promise<{ changed: boolean; newBase?: string }> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  await renewBase((await host.projects.onBranch(agent)).git, agent.record.base);
  const { git, branch, base, head, tips, newBase } = await host.projects.onBranch(agent);
  const source = newBase ? { newBase } : {};
  const incoming = (await git.text(["merge-base", "--independent", ...tips])).split("\n");
  const merge = { branch, message: `Merge ${base} into ${branch}`, scratch: host.home.scratch };
  async function merged(isPreview: boolean): Promise<string> {
    let ours = head;
    for (const theirs of incoming) {
      ours = await mergedCommit(git, { ...merge, ours, theirs, isPreview });
    }
    return ours;
  }
  const preview = await merged(true);
  if (preview === head) return { changed: false, ...source };
  // A running CLI loads changed settings at once, and git a filter's changed script.
  if (agent.record.repoSettings || git.programs?.isAllowed) {
    const arrival = await arrivalByMerge(host, agent, { git, from: head, to: preview, incoming });
    if (mustAsk(arrival)) {
      await host.sheets.ask(updateQuestion(agent.record, { base, arrival }), asker);
      await arrival.accept(incoming);
      const now = await host.projects.onBranch(agent);
      if (now.branch !== branch || now.head !== head) throw refusal("branch-moved");
    }
  }
  const to = await merged(false);
  await advanceBranch(git, { branch, from: head, to, isOwnMerge: !incoming.includes(to) });
  return { changed: true, ...source };
}

export async function mergeLocally(host: ShipHost, agent: Agent, asker: Asker): Promise<void> {
  const position = await host.projects.onBranch(agent);
  const { git, branch, base, head, localBase } = position;
  if (!localBase) throw refusal("no-local-base");
  const commits = await listCommits(git, head, [localBase]);
  if (commits.commits.length === 0) throw refusal("nothing-to-ship");
  await requireAtRest(git, base);
  const unfiltered = await checkCommits(git, { head, without: [localBase, "--remotes"] });
  const project = await askAboutPrograms(host, await host.projects.of(agent), asker);
  const merge = {
    branch: base,
    theirs: head,
    message: `Merge ${branch}`,
    scratch: host.home.scratch,
  };
  const [arrival, uncommitted] = await Promise.all([
    mergedCommit(project, { ...merge, ours: localBase, isPreview: true }).then((to) =>
      arrivalByMerge(host, agent, {
        git,
        from: localBase,
        to,
        incoming: [head],
        showsAccepted: true,
      })
    ),
    uncommittedFiles(git, host.home.scratch),
  ]);
  await host.sheets.ask(
    mergeQuestion(agent.record, {
      branch,
      into: base,
      ...await withDropped(git, position, commits, [localBase]),
      uncommitted,
      unfiltered,
      arrival,
    }),
    asker,
  );

  const now = await host.projects.of(agent);
  const from = await commitOf(now, `refs/heads/${base}`);
  if (!from) throw refusal("no-local-base");
  const to = await mergedCommit(now, { ...merge, ours: from });
  await advanceBranch(now, { branch: base, from, to, isOwnMerge: to !== head && to !== from });
  if (from === localBase) await arrival.accept([to]);
  agent.observe({ ownCommit: head });
}
