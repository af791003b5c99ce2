import { isRefusal } from "../refusals.ts";
import { Fetches } from "./fetches.ts";
import type { Git } from "./git.ts";
import { noteBack, noteGone } from "./gone.ts";
import { baseNow } from "./position.ts";
import { remotesOf } from "./remote.ts";
import { commitOf, defaultBranch, fetchBranch, remoteOfBase } from "./repository.ts";

/**
 * Fetches the base that is called `name`. If it is gone, this notes that, and fetches the present
 * default branch, which takes its place. Throws if a fetch fails.
 */
export async function renewBase(git: Git, name: string, timeoutMs?: number): Promise<void> {
  const fetched = (remote: string, branch: string) =>
    fetchBranch(git, { remote, branch, timeoutMs }).then(() => true, (error) => {
      if (!isRefusal(error, "no-such-branch")) throw error;
      return false;
    });
  const { base: branch, baseRemote: remote, localBase, tips, isGone } = await baseNow(git, name);
  if (remote) {
    if (await fetched(remote, branch)) return noteBack(git, remote, branch);
    const wasThere = name === `${remote}/${branch}` ||
      (git.setting(`branch.${branch}.remote`) === remote &&
        git.setting(`branch.${branch}.merge`) === `refs/heads/${branch}`);
    const commit = await commitOf(git, `refs/remotes/${remote}/${branch}`) ??
      (wasThere && !isGone ? localBase : null);
    if (commit) await noteGone(git, { remote, branch, commit });
    // The owner's branch was never pushed.
    else if (!isGone) return;
  } else if (tips.length > 0) return;

  const remotes = await remotesOf(git);
  if (!remotes) return;
  await new Fetches(git).followDefault(remotes.base);
  const main = (await defaultBranch(git)).branch;
  await fetched(await remoteOfBase(git, main) ?? remotes.base, main);
}
