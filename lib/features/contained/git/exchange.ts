/** Brings an agent's branch and index to the same state on both sides, whichever has moved. */
import { quoted } from "../../../core/agents/quoted.ts";
import type { Git } from "../../../core/git/git.ts";
import { commitOf, currentBranch, isAncestor } from "../../../core/git/repository.ts";
import { indexCopy, inScratch } from "../../../core/git/scratch.ts";
import { isMidOperation } from "../../../core/git/worktree.ts";
import { giveBranch, giveIndex, giveRefs } from "./give.ts";
import type { Inside, Look } from "./inside.ts";
import type { Agreed, Layout } from "./layout.ts";
import { shieldLinks, takeBranch, takeIndex, takeObjects } from "./take.ts";

export interface Exchange {
  git: Git;
  inside: Inside;
  warn(text: string): void;
  /** The agent was not contained meanwhile, so nothing in its private folder is news. */
  isStale?: boolean;
}

/** The user's side. Null while it is on no branch or in the middle of something. */
export async function outsideOf(git: Git, { scratch }: Layout): Promise<Agreed | null> {
  const [branch, commit, isBusy, tree] = await Promise.all([
    currentBranch(git),
    commitOf(git, "HEAD"),
    isMidOperation(git),
    inScratch(
      scratch,
      async (folder) => git.ask(["write-tree", "--missing-ok"], await indexCopy(git, folder)),
    ),
  ]);
  return branch && commit && tree && !isBusy ? { branch, commit, tree } : null;
}

/**
 * Can be cut short anywhere and run again. Resolves with the private side as it was found, or null
 * if the user's side is not at rest.
 */
export async function exchange(sides: Exchange): Promise<Look | null> {
  const { git, inside, isStale = false } = sides;
  const last = inside.layout.agreed;
  const outside = await outsideOf(git, inside.layout);
  if (!outside) return null;
  const { branch } = outside;
  const oldBranch = last?.branch ?? branch;
  let look = await inside.look(oldBranch);
  if (!look.commit) {
    await inside.furnish(oldBranch);
    look = await inside.look(oldBranch);
  }
  if (outside.tree !== last?.tree) await shieldLinks(git, true);

  const isNews = (id: string | null, part: "commit" | "tree"): id is string =>
    !isStale && id !== null && id !== outside[part] && id !== last?.[part];
  const isFree = look.isOnBranch && !look.isBusy;
  const newCommit = isNews(look.commit, "commit") ? look.commit : null;
  const newTree = isFree && isNews(look.tree, "tree") ? look.tree : null;
  if (newCommit || newTree) {
    await takeObjects(git, inside, {
      wanted: [
        ...newCommit ? [[newCommit, "commit"] as [string, "commit"]] : [],
        ...newTree ? [[newTree, "tree"] as [string, "tree"]] : [],
      ],
      known: [outside.commit, `${outside.commit}^{tree}`],
    });
  }

  const isTaken = newCommit !== null &&
    (outside.commit === last?.commit || await isAncestor(git, outside.commit, newCommit));
  if (isTaken) await takeBranch(git, inside, { branch, from: outside.commit, to: newCommit });
  const commit = isTaken ? newCommit : outside.commit;
  const isBehind = look.commit !== commit;
  const takesTree = newTree !== null && (isTaken || (!isBehind && outside.tree === last?.tree));
  if (takesTree) await takeIndex(git, newTree);
  const tree = takesTree ? newTree : outside.tree;

  if (look.isBusy && !isStale) {
    // Whatever it is doing would fail at its end if its branch moved under it.
    if (isTaken) inside.layout.agree({ branch: oldBranch, commit, tree: last?.tree ?? null });
    return look;
  }
  if (newCommit && !isTaken) await keepAside(sides, { branch, commit, theirs: newCommit });
  const isRenamed = branch !== oldBranch;
  if (isRenamed) await giveRefs(git, inside, { branch, anew: true });
  const withHead = isStale || (isRenamed && look.isOnBranch);
  if (isBehind || isRenamed || withHead) {
    const from = isRenamed ? null : look.commit;
    await giveBranch(inside, { branch, from, to: commit, withHead });
  }
  if (isStale || (look.isOnBranch && look.tree !== tree)) await giveIndex(git, inside);
  inside.layout.agree({ branch, commit, tree });
  return isStale ? { ...look, isOnBranch: true, isBusy: false } : look;
}

/** When both sides have committed, the user's commits keep the branch, and the agent's get their own. */
async function keepAside(
  { git, warn }: Exchange,
  { branch, commit, theirs }: { branch: string; commit: string; theirs: string },
): Promise<void> {
  if (await isAncestor(git, theirs, commit)) return;
  const name = `${branch}-contained-${theirs.slice(0, 8)}`;
  await git.text(["update-ref", `refs/heads/${name}`, theirs]);
  warn(
    `The branch moved outside while the agent was committing on it. The agent's commits are kept on ${
      quoted(name)
    }, and what they changed is still in the worktree's files.`,
  );
}
