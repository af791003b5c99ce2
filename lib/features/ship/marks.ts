/** Works out where one agent's work stands, and whether two agents' work conflicts. */
import { WorktreeDiff } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { knowingOf } from "../../core/git/landed.ts";
import { mergeIfGitCan } from "../../core/git/own_work.ts";
import { countCommits, nameOfTip, type Position, positionOf } from "../../core/git/position.ts";
import { commitOf, isAncestor } from "../../core/git/repository.ts";
import { inScratch, objectsAside } from "../../core/git/scratch.ts";
import { unfinishedOperation } from "../../core/git/worktree.ts";
import type { AgentRecord } from "../../core/store/agent_records.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Marks } from "./api.ts";
import { upstreamOf } from "./upstream.ts";

export interface Survey {
  marks: Omit<Marks, "conflictsWith" | "pullRequest" | "remote">;
  position: Position;
  /** Every path that its own work changes, and those that differ from HEAD. */
  paths: Set<string>;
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
  const { summary: { paths, ...counts }, uncommitted } = await WorktreeDiff.open(
    git,
    scratch,
    async (diff) => ({
      summary: await diff.summary((await diff.start(position)).commit),
      uncommitted: await diff.uncommitted(),
    }),
  );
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
  return { marks, position, paths: new Set(paths), uncommitted, rivals };
}

/** Those of `theirs` that the work conflicts with, and whether the base has all of its commits' work. */
async function against(
  git: Git,
  theirs: string[],
  { position, uncommitted, folder }: { position: Position; uncommitted: string[]; folder: string },
): Promise<{ conflicting: string[]; hasAll: boolean }> {
  const { head, tips, landed } = position;
  const env = await objectsAside(git, folder);
  const work = await workCommit(git, { head, paths: uncommitted, env, index: `${folder}/index` });
  const found = { conflicting: [] as string[], hasAll: false };
  for (const commit of theirs) {
    const tip = await knowingOf(git, commit, { landed, env });
    const merge = await mergeIfGitCan(git, [tip, head], env);
    // A conflict in a binary file leaves the base's tree too.
    found.hasAll ||= tips.includes(commit) && merge?.conflicts.length === 0 &&
      merge.tree === await git.text(["rev-parse", `${commit}^{tree}`]);
    const conflicts = merge?.conflicts.length ||
      (work !== head && (await mergeIfGitCan(git, [tip, work], env))?.conflicts.length);
    if (conflicts) found.conflicting.push(commit);
  }
  return found.hasAll
    ? { hasAll: true, conflicting: work === head ? [] : found.conflicting }
    : found;
}

/** A commit on `head`, written under `env`, that has `paths` as they are in the worktree. */
async function workCommit(
  git: Git,
  { head, paths, env, index }: { head: string; paths: string[]; env: Environment; index: string },
): Promise<string> {
  if (paths.length === 0) return head;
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
  return git.text(["commit-tree", "-p", head, "-m", "Work", tree], options);
}

/** Whether two worktrees' changes, committed or not, would conflict in a file that both touch. */
export function conflict(pair: { git: Git; survey: Survey }[], scratch: string): Promise<boolean> {
  const shared = pair[0].survey.paths.intersection(pair[1].survey.paths);
  return inScratch(scratch, async (folder) => {
    const env = await objectsAside(pair[0].git, folder);
    const [one, other] = await Promise.all(pair.map(({ git, survey }, index) =>
      workCommit(git, {
        head: survey.position.head,
        paths: survey.uncommitted.filter((path) => shared.has(path)),
        env,
        index: `${folder}/index-${index}`,
      })
    ));
    const merge = await mergeIfGitCan(pair[0].git, [one, other], env);
    return merge?.conflicts.some((path) => shared.has(path)) ?? false;
  });
}
