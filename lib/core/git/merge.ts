/** Merges that are worked out apart from any checkout, so none is ever left half done. */
import type { Environment } from "../../os/platform/system.ts";
import { refusal, REFUSALS } from "../refusals.ts";
import type { Git } from "./git.ts";
import { isAncestor } from "./repository.ts";
import { checkouts, isMidOperation } from "./worktree.ts";

const SIGNING_TIMEOUT_MS = 5 * 60_000;

export async function tryMerge(
  git: Git,
  commits: [string, string],
  env?: Environment,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...commits];
  const [tree, ...conflicts] = await git.list(args, {
    env,
    alsoAccept: 1,
    causes: [[/usage: git merge-tree|unknown rev/, REFUSALS["git-too-old"]], [
      /unrelated histories/,
      REFUSALS["no-merge-base"],
    ]],
  });
  if (!tree) throw refusal("git-failed");
  return { tree, conflicts };
}

/** The commit that holds both: one of the two if it has the other, else a new merge commit. */
export async function mergedCommit(
  git: Git,
  { ours, theirs, message }: { ours: string; theirs: string; message: string },
): Promise<string> {
  if (await isAncestor(git, theirs, ours)) return ours;
  if (await isAncestor(git, ours, theirs)) return theirs;
  const { tree, conflicts } = await tryMerge(git, [ours, theirs]);
  if (conflicts.length > 0) throw refusal("merge-conflict");
  const sign = await git.ask(["config", "--type=bool", "commit.gpgSign"]) === "true" ? ["-S"] : [];
  return git.text(["commit-tree", ...sign, "-p", ours, "-p", theirs, tree], {
    input: `${message}\n`,
    timeoutMs: SIGNING_TIMEOUT_MS,
  });
}

/** Moves a branch forward, and with it the files of a checkout that is on it. */
export async function advanceBranch(
  git: Git,
  { branch, from, to }: { branch: string; from: string; to: string },
): Promise<void> {
  const checkout = (await checkouts(git)).find((checkout) => checkout.branch === branch);
  if (!checkout) {
    await git.text(["update-ref", `refs/heads/${branch}`, to, from], {
      otherwise: REFUSALS["branch-moved"],
    });
    return;
  }
  const there = await git.at(checkout.path);
  if (await isMidOperation(there)) throw refusal("git-busy");
  await there.text([
    "merge",
    "--quiet",
    "--ff-only",
    "--no-overwrite-ignore",
    "--no-autostash",
    "--no-squash",
    to,
  ], {
    causes: [[/would be overwritten|would lose/, REFUSALS["merge-overwrites"]], [
      /Not possible to fast/,
      REFUSALS["branch-moved"],
    ]],
  });
}
