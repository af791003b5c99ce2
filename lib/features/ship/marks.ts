/** Works out where one agent's work stands. */
import { WorktreeDiff } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { knowingOf } from "../../core/git/landed.ts";
import { mergeEach } from "../../core/git/own_work.ts";
import { countCommits, nameOfTip, type Position, positionOf } from "../../core/git/position.ts";
import { commitOf, isAncestor } from "../../core/git/repository.ts";
import { inScratch, objectsAside } from "../../core/git/scratch.ts";
import { unfinishedOperation } from "../../core/git/worktree.ts";
import type { AgentRecord } from "../../core/store/agent_records.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Marks } from "./api.ts";
import { type Reach, reachOf } from "./reach.ts";
import { upstreamOf } from "./upstream.ts";

export interface Survey {
  marks: Omit<Marks, "conflictsWith" | "pullRequest" | "remote">;
  position: Position;
  reach: Reach;
  /** The paths that differ from HEAD. */
  uncommitted: string[];
  /** The branches that it conflicts with, as git names them. */
  rivals: string[];
}

export async function survey(git: Git, record: AgentRecord, scratch: string): Promise<Survey> {
  const position = await positionOf(git, record);
  const { head, tips, others, branch, base, localBase, landed } = position;
  const upstream = await upstreamOf(git, record, branch);
  const [ahead, behind, pushed, operation] = await Promise.all([
    countCommits(git, [head], others),
    countCommits(git, tips, [head]),
    upstream && commitOf(git, upstream.to),
    unfinishedOperation(git),
  ]);
  // What GitHub has merged comes with the base.
  const mergedThere = record.landed && await commitOf(git, record.landed.split(" ")[0]);
  const had = [head, ...tips, ...mergedThere ? [mergedThere] : []];
  const [unpushed, incoming] = pushed && pushed !== head
    ? await Promise.all([
      countCommits(git, [head], [pushed]),
      countCommits(git, [pushed], had),
    ])
    : [pushed ? 0 : ahead, 0];
  const { counts, reach, uncommitted } = await WorktreeDiff.open(git, scratch, async (diff) => {
    const start = (await diff.start(position)).commit;
    const { paths, renames, ...counts } = await diff.summary(start);
    const reach = await reachOf(start, { paths, renames });
    // With no commit of its own, the comparison with HEAD has just been made.
    return { counts, reach, uncommitted: start === head ? paths : await diff.uncommitted() };
  });
  const isMerging = operation === "merge";
  const theirs = [...behind > 0 ? tips : [], ...incoming > 0 ? [pushed!] : []];
  // The files of a merge that is under way hold both sides already.
  const hasWork = counts.files > 0 && theirs.length > 0 && !isMerging;
  const { conflicting, hasAll } = hasWork
    ? await inScratch(scratch, (folder) => against(git, theirs, { position, uncommitted, folder }))
    : { conflicting: [], hasAll: false };
  const merged = ahead > 0 ? hasAll : landed !== null ||
    Boolean(record.ownCommit && await isAncestor(git, record.ownCommit, head));
  const marks = {
    ...counts,
    uncommitted: uncommitted.length,
    isMerging,
    ahead,
    behind,
    unpushed: position.remote ? unpushed : null,
    incoming,
    merged,
    wasSquashed: landed !== null,
    conflictsWithBase: conflicting.some((commit) => tips.includes(commit)),
    conflictsWithIncoming: conflicting.some((commit) => !tips.includes(commit)),
    ...(position.newBase ? { newBase: position.newBase } : {}),
    ...(localBase ? { localBase: base } : {}),
  };
  const rivals = conflicting.map((tip) =>
    tips.includes(tip) ? nameOfTip(position, tip) : upstream!.name
  );
  return { marks, position, reach, uncommitted, rivals };
}

/** Those of `theirs` that the work conflicts with, and whether the base has all of its commits' work. */
async function against(
  git: Git,
  theirs: string[],
  { position, uncommitted, folder }: { position: Position; uncommitted: string[]; folder: string },
): Promise<{ conflicting: string[]; hasAll: boolean }> {
  const { head, tips, landed } = position;
  const env = await objectsAside(git, folder);
  const index = `${folder}/index`;
  const work = (await workCommit(git, { head, paths: uncommitted, env, index })).commit;
  const ours = [...new Set([head, work])];
  const pairs: [string, string][] = [];
  for (const commit of theirs) {
    const tip = await knowingOf(git, commit, { landed, env });
    for (const own of ours) pairs.push([tip, own]);
  }
  const [merges, trees] = await Promise.all([
    mergeEach(git, pairs, env),
    git.text(["rev-parse", ...theirs.map((commit) => `${commit}^{tree}`)]),
  ]);
  const found = { conflicting: [] as string[], hasAll: false };
  for (const [index, commit] of theirs.entries()) {
    const both = merges.slice(index * ours.length, (index + 1) * ours.length);
    // A conflict in a binary file leaves the base's tree too.
    found.hasAll ||= tips.includes(commit) && both[0]?.conflicts.length === 0 &&
      both[0].tree === trees.split("\n")[index];
    if (both.some((merge) => merge?.conflicts.length)) found.conflicting.push(commit);
  }
  return found.hasAll
    ? { hasAll: true, conflicting: work === head ? [] : found.conflicting }
    : found;
}

/**
 * A commit on `head`, written under `env`, that has `paths` as they are in the worktree. With none
 * it is `head` itself, and there is no new `tree`.
 */
export async function workCommit(
  git: Git,
  { head, paths, env, index }: { head: string; paths: string[]; env: Environment; index: string },
): Promise<{ commit: string; tree: string | null }> {
  if (paths.length === 0) return { commit: head, tree: null };
  const options = {
    env: { ...env, GIT_INDEX_FILE: index },
    config: [["core.splitIndex", "false"] as [string, string]],
  };
  await git.text(["read-tree", head], options);
  await git.text(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    ...options,
    input: `${paths.join("\0")}\0`,
  });
  const tree = await git.text(["write-tree"], options);
  return { tree, commit: await git.text(["commit-tree", "-p", head, "-m", "Work", tree], options) };
}
