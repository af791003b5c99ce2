/**
 * Pond's notes of the branches that a remote has lost. It prunes none of the owner's refs, so their
 * copies of such a branch stay, and do not show that it is gone.
 */
import type { Git } from "./git.ts";
import { commitOf } from "./repository.ts";

function noteOf(remote: string, branch: string): string {
  // One level, since `a` may go and `a/b` after it.
  return `refs/pond/gone/${remote}/${branch.replaceAll("%", "%25").replaceAll("/", "%2F")}`;
}

/** The branch's last known commit, if the remote lacked it when it was last asked. */
export function goneAt(git: Git, remote: string, branch: string): Promise<string | null> {
  return commitOf(git, noteOf(remote, branch));
}

export async function noteGone(
  git: Git,
  { remote, branch, commit }: { remote: string; branch: string; commit: string },
): Promise<void> {
  if (await goneAt(git, remote, branch) === commit) return;
  await git.text(["update-ref", noteOf(remote, branch), commit]);
}

export async function noteBack(git: Git, remote: string, branch: string): Promise<void> {
  if (await goneAt(git, remote, branch)) {
    await git.text(["update-ref", "-d", noteOf(remote, branch)]);
  }
}
