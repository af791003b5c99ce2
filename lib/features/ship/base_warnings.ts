/** What the owner is told when a base has changed under an agent. */
import { droppedCommits } from "../../core/git/dropped.ts";
import type { Git } from "../../core/git/git.ts";
import { mergeIfGitCan } from "../../core/git/own_work.ts";
import type { Position } from "../../core/git/position.ts";
import { commitOf, isAncestor } from "../../core/git/repository.ts";

const MAX_COMMITS_NAMED = 3;

export function goneWarning(was: string, { newBase }: Position): string | null {
  return newBase &&
    `The base ${was} was deleted or renamed, so Pond uses the default branch ${newBase} in its place.`;
}

export async function droppedWarning(git: Git, position: Position): Promise<string | null> {
  const { base, baseRemote, localBase, newBase, tips } = position;
  const { unmatched } = await droppedCommits(git, position);
  if (unmatched.length === 0) return null;
  // Most deleted bases were squashed into the one that took their place.
  if (newBase && await isSquashed(git, unmatched[0], tips)) return null;
  const isRemote = baseRemote && await commitOf(git, `refs/remotes/${baseRemote}/${base}`);
  const name = isRemote ? `${baseRemote}/${base}` : base;
  const named = await git.text(
    ["log", "--no-walk=unsorted", "--format=%h", ...unmatched.slice(0, MAX_COMMITS_NAMED), "--"],
  );
  const more = unmatched.length - MAX_COMMITS_NAMED;
  const which = named.replaceAll("\n", ", ") + (more > 0 ? ` and ${more} more` : "");
  const isInOwners = localBase && await isAncestor(git, unmatched.at(-1)!, localBase);
  return `The branch holds commits that are not the agent's own and are no longer in its base: ${which}. ` +
    "The Changes tab leaves them out, but Push or Merge would bring them back. " +
    `To be rid of them, run \`git rebase -i ${name}\` in the Shell tab and drop their lines.` +
    (isInOwners ? ` Take them out of your own ${base} too, or Update merges them again.` : "");
}

async function isSquashed(git: Git, commit: string, tips: string[]): Promise<boolean> {
  for (const tip of tips) {
    const merge = await mergeIfGitCan(git, [tip, commit], {});
    const isSame = merge?.tree === await git.text(["rev-parse", `${tip}^{tree}`]);
    if (isSame && merge?.conflicts.length === 0) return true;
  }
  return false;
}
