/** The merges that happen on this computer. */
import type { Agent } from "../../core/agents/agent.ts";
import { askAboutPrograms, withPrograms } from "../../core/agents/allow_programs.ts";
import { arrivalByMerge, mustAsk } from "../../core/agents/arrival.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import { withDropped } from "../../core/git/dropped.ts";
import type { Git } from "../../core/git/git.ts";
import { advanceBranch, mergedCommit, requireAtRest } from "../../core/git/merge.ts";
import { listCommits, nameOfTip, type Position } from "../../core/git/position.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { commitOf, isAncestor } from "../../core/git/repository.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { checkCommits } from "./filter_guard.ts";
import type { ShipHost } from "./host.ts";
import { mergeQuestion, updateQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { fetchUpstream, upstreamOf } from "./upstream.ts";

/** Resolves with the names of the base's copies that had something new. */
export async function updateFromBase(
  host: ShipHost,
  agent: Agent,
  asker: Asker,
): Promise<{ changed: boolean; newBase?: string; from?: string[] }> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  await renewBase((await host.projects.onBranch(agent)).git, agent.record.base);
  const position = await host.projects.onBranch(agent);
  const { git, base, head, tips, newBase } = position;
  const incoming = (await git.text(["merge-base", "--independent", ...tips])).split("\n");
  const from = [];
  for (const tip of incoming) {
    if (!await isAncestor(git, tip, head)) from.push(nameOfTip(position, tip));
  }
  const changed = await mergeIn(host, agent, { position, incoming, name: base, asker });
  return { changed, ...changed ? { from } : {}, ...newBase ? { newBase } : {} };
}

/** Merges what others have pushed to the branch itself. */
export async function bringIn(
  host: ShipHost,
  agent: Agent,
  asker: Asker,
): Promise<{ changed: boolean }> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  const position = await host.projects.onBranch(agent);
  const { git, branch } = position;
  const upstream = await upstreamOf(git, agent.record, branch);
  if (!upstream) throw refusal("no-remote");
  await fetchUpstream(git, upstream);
  const theirs = await commitOf(git, upstream.to);
  const { name } = upstream;
  return {
    changed: theirs !== null &&
      await mergeIn(host, agent, { position, incoming: [theirs], name, asker, isOthers: true }),
  };
}

/** A merge rather than a rebase, so that a branch which was pushed never needs forcing. */
async function mergeIn(
  host: ShipHost,
  agent: Agent,
  { position: { git, branch, head, landed }, incoming, name, asker, isOthers }: {
    position: Position & { git: Git; branch: string };
    incoming: string[];
    name: string;
    asker: Asker;
    isOthers?: true;
  },
): Promise<boolean> {
  const merge = {
    branch,
    message: `Merge ${name} into ${branch}`,
    scratch: host.home.scratch,
    landed,
  };
  async function merged(isPreview: boolean): Promise<string> {
    let ours = head;
    for (const theirs of incoming) {
      ours = await mergedCommit(git, { ...merge, ours, theirs, isPreview });
    }
    return ours;
  }
  const preview = await merged(true);
  if (preview === head) return false;
  // A running CLI loads changed settings at once, and git a filter's changed script.
  if (agent.record.repoSettings || git.programs?.isAllowed) {
    const arrival = await arrivalByMerge(host, agent, { git, from: head, to: preview, incoming });
    if (mustAsk(arrival)) {
      await host.sheets.ask(updateQuestion(agent.record, { from: name, arrival, isOthers }), asker);
      await arrival.accept(incoming);
      const now = await host.projects.onBranch(agent);
      if (now.branch !== branch || now.head !== head) throw refusal("branch-moved");
    }
  }
  const to = await merged(false);
  await advanceBranch(git, { branch, from: head, to, isOwnMerge: !incoming.includes(to) });
  return true;
}

/** Resolves with the branch that moved. */
export async function mergeLocally(
  host: ShipHost,
  agent: Agent,
  asker: Asker,
): Promise<{ into: string }> {
  const position = await host.projects.onBranch(agent);
  const { git, branch, base, head, localBase, landed } = position;
  if (!localBase) throw refusal("no-local-base");
  const isInBase = landed && await isAncestor(git, landed.as, localBase);
  const without = [localBase, ...isInBase ? [landed.commit] : []];
  const commits = await listCommits(git, head, without);
  if (commits.commits.length === 0) throw refusal("nothing-to-ship");
  await requireAtRest(git, base);
  const unfiltered = await checkCommits(git, { head, without: [localBase, "--remotes"] });
  const project = await askAboutPrograms(host, await host.projects.of(agent), asker);
  const merge = {
    branch: base,
    theirs: head,
    message: `Merge ${branch}`,
    scratch: host.home.scratch,
    landed,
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
      ...await withDropped(git, position, commits, without),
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
  return { into: base };
}
