/** Works out where one agent's work stands, and whether two agents' work conflicts. */
import { WorktreeDiff } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { mergeIfGitCan } from "../../core/git/own_work.ts";
import { countCommits, type Position, positionOf } from "../../core/git/position.ts";
import { commitOf, isAncestor } from "../../core/git/repository.ts";
import { inScratch, objectsAside } from "../../core/git/scratch.ts";
import type { AgentRecord } from "../../core/store/agent_records.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Marks } from "./api.ts";

/** A base further ahead than this is not searched for a squash that it has since changed. */
const MAX_SQUASH_SEARCH = 500;

export interface Survey {
  marks: Omit<Marks, "conflictsWith" | "pullRequest">;
  position: Position;
  /** Every path that its own work changes, and those that differ from HEAD. */
  paths: Set<string>;
  uncommitted: string[];
}

export async function survey(git: Git, record: AgentRecord, scratch: string): Promise<Survey> {
  const position = await positionOf(git, record);
  const { head, tips, others, remote, branch } = position;
  const [ahead, behind, pushed] = await Promise.all([
    countCommits(git, [head], others),
    countCommits(git, tips, [head]),
    remote && branch && commitOf(git, `refs/remotes/${remote}/${branch}`),
  ]);
  const unpushed = !remote ? null : pushed ? await countCommits(git, [head], [pushed]) : ahead;
  return WorktreeDiff.open(git, scratch, async (diff) => {
    const { commit: from, env } = await diff.start(position);
    const { paths, ...counts } = await diff.summary(from);
    const uncommitted = await diff.uncommitted();
    const outcome = ahead === 0
      ? {
        merged: Boolean(record.ownCommit && await isAncestor(git, record.ownCommit, head)),
        conflictsWithBase: false,
      }
      : behind === 0
      ? { merged: false, conflictsWithBase: false }
      : await againstBase(git, { position, from, behind, env });
    const marks = {
      ...counts,
      uncommitted: uncommitted.length,
      ahead,
      behind,
      unpushed,
      ...outcome,
      ...(position.newBase ? { newBase: position.newBase } : {}),
    };
    return { marks, position, paths: new Set(paths), uncommitted };
  });
}

async function againstBase(
  git: Git,
  { position: { head, tips }, from, behind, env }: {
    position: Position;
    from: string;
    behind: number;
    env: Environment;
  },
): Promise<Pick<Marks, "merged" | "conflictsWithBase">> {
  const treeOf = (commit: string) => git.text(["rev-parse", `${commit}^{tree}`], { env });
  const tree = await treeOf(head);
  let conflictsWithBase = false;
  if (tree === await treeOf(from)) return { merged: false, conflictsWithBase };
  const squashed = await git.text(["commit-tree", "-p", from, "-m", "Squashed", tree], { env });
  for (const tip of tips) {
    const merge = await mergeIfGitCan(git, [tip, head], env);
    // A conflict in a binary file leaves the base's tree too.
    const isMerged = (merge?.conflicts.length === 0 && merge.tree === await treeOf(tip)) ||
      (behind <= MAX_SQUASH_SEARCH &&
        (await git.text(["cherry", tip, squashed, from], { env })).startsWith("-"));
    if (isMerged) return { merged: true, conflictsWithBase: false };
    conflictsWithBase ||= Boolean(merge?.conflicts.length);
  }
  return { merged: false, conflictsWithBase };
}

/** Whether two worktrees' changes, committed or not, would conflict in a file that both touch. */
export function conflict(pair: { git: Git; survey: Survey }[], scratch: string): Promise<boolean> {
  const shared = pair[0].survey.paths.intersection(pair[1].survey.paths);
  return inScratch(scratch, async (folder) => {
    const objects = await objectsAside(pair[0].git, folder);
    const commits = await Promise.all(pair.map(async ({ git, survey }, index) => {
      const { head } = survey.position;
      const paths = survey.uncommitted.filter((path) => shared.has(path));
      if (paths.length === 0) return head;
      const env = { ...objects, GIT_INDEX_FILE: `${folder}/index-${index}` };
      const options = { env, config: [["core.splitIndex", "false"] as [string, string]] };
      await git.text(["read-tree", head], options);
      const input = `${paths.join("\0")}\0`;
      await git.text(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
        ...options,
        input,
      });
      return git.text([
        "commit-tree",
        "-p",
        head,
        "-m",
        "Work",
        await git.text(["write-tree"], options),
      ], options);
    }));
    const merge = await mergeIfGitCan(pair[0].git, [commits[0], commits[1]], objects);
    return merge?.conflicts.some((path) => shared.has(path)) ?? false;
  });
}
