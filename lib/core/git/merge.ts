/** Merges that are worked out apart from any checkout, so none is ever left half done. */
import { smallText } from "../../base/files.ts";
import type { Environment } from "../../os/platform/system.ts";
import { refusal, REFUSALS } from "../refusals.ts";
import { requireFilters } from "./filters.ts";
import type { Git, GitOptions } from "./git.ts";
import { knowingOf, type Landed } from "./landed.ts";
import { isAncestor } from "./repository.ts";
import { inScratch, POND_IDENTITY } from "./scratch.ts";
import { checkouts, isMidOperation, openCheckout } from "./worktree.ts";

/** What a reflog calls a merge commit that Pond made. */
export const OWN_MERGE = "pond-merge";
const SIGNING_TIMEOUT_MS = 5 * 60_000;
/** The files in which git notes the branches that it will come back to. */
const HOLDS_BRANCH = [
  "rebase-merge/head-name",
  "rebase-merge/update-refs",
  "rebase-apply/head-name",
  "BISECT_START",
];

export async function tryMerge(
  git: Git,
  commits: [string, string],
  env?: Environment,
  place: string[] = [],
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...commits];
  const [tree, ...conflicts] = await git.list([...place, ...args], {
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

export interface Merge {
  /** The branch that is merged into, and its commit. */
  branch: string;
  ours: string;
  theirs: string;
  message: string;
  scratch: string;
  /** Only to be looked at, so it is not signed. */
  isPreview?: boolean;
  /** Work of one side that the other has by a squash. */
  landed?: Landed | null;
}

/** The commit that holds both: one of the two if it has the other, else a new merge commit. */
export async function mergedCommit(git: Git, merge: Merge): Promise<string> {
  const { ours, theirs, message, isPreview } = merge;
  if (await isAncestor(git, theirs, ours)) return ours;
  if (await isAncestor(git, ours, theirs)) return theirs;
  const { tree, conflicts } = await mergeWithAttributes(git, {
    ...merge,
    ours: await knowingOf(git, ours, merge),
    theirs: await knowingOf(git, theirs, merge),
  });
  if (conflicts.length > 0) throw refusal("merge-conflict");
  const signs = !isPreview && await git.ask(["config", "--type=bool", "commit.gpgSign"]) === "true";
  return git.text(["commit-tree", ...(signs ? ["-S"] : []), "-p", ours, "-p", theirs, tree], {
    input: `${message}\n`,
    env: isPreview ? POND_IDENTITY : {},
    timeoutMs: SIGNING_TIMEOUT_MS,
  });
}

/**
 * Git takes each file's merge driver from the .gitattributes of the folder that it runs in. So it
 * runs in the branch's checkout, or else in a folder that holds just that branch's attributes.
 */
async function mergeWithAttributes(git: Git, { branch, ours, theirs, scratch }: Merge) {
  const checkout = (await checkouts(git)).find((checkout) => checkout.branch === branch);
  const there = checkout ? await openCheckout(git, checkout.path) : git;
  if (checkout && there.setting("core.sparsecheckout") !== "true") {
    return tryMerge(there, [ours, theirs]);
  }
  return inScratch(scratch, async (folder) => {
    await Deno.mkdir(`${folder}/tree`);
    const { own } = await there.folders();
    const place = ["-C", `${folder}/tree`, `--git-dir=${own}`, "--work-tree=."];
    const env = { GIT_INDEX_FILE: `${folder}/index` };
    const options: GitOptions = {
      env,
      config: [["core.splitIndex", "false"], ["core.sparseCheckout", "false"]],
    };
    await there.text([...place, "read-tree", ours], options);
    const wanted = (await there.list([...place, "ls-files", "-z"], options)).filter((path) =>
      /(^|\/)\.gitattributes$/.test(path)
    );
    const input = wanted.map((path) => `${path}\0`).join("");
    await there.text([...place, "checkout-index", "-z", "--stdin"], { ...options, input });
    return tryMerge(there, [ours, theirs], env, place);
  });
}

/** Throws while a rebase or bisect, in any worktree, would put the branch back as it ends. */
export async function requireAtRest(git: Git, branch: string): Promise<void> {
  const { common } = await git.folders();
  const records = await Array.fromAsync(Deno.readDir(`${common}/worktrees`)).catch(() => []);
  for (const folder of [common, ...records.map(({ name }) => `${common}/worktrees/${name}`)]) {
    const held = HOLDS_BRANCH.flatMap((name) => smallText(`${folder}/${name}`)?.split("\n") ?? []);
    if (held.includes(`refs/heads/${branch}`) || held.includes(branch)) {
      throw refusal("branch-busy");
    }
  }
}

/** Moves a branch forward, and with it the files of a checkout that is on it. */
export async function advanceBranch(
  git: Git,
  { branch, from, to, isOwnMerge }: {
    branch: string;
    from: string;
    to: string;
    isOwnMerge?: boolean;
  },
): Promise<void> {
  await requireAtRest(git, branch);
  const reason = isOwnMerge ? OWN_MERGE : "merge";
  const checkout = (await checkouts(git)).find((checkout) => checkout.branch === branch);
  if (!checkout) {
    await git.text(["update-ref", "-m", reason, `refs/heads/${branch}`, to, from], {
      otherwise: REFUSALS["branch-moved"],
    });
    return;
  }
  const there = await openCheckout(git, checkout.path);
  if (await isMidOperation(there)) throw refusal("git-busy");
  requireFilters(there);
  await there.text([
    "merge",
    "--quiet",
    "--ff-only",
    "--no-overwrite-ignore",
    "--no-autostash",
    "--no-squash",
    to,
  ], {
    env: { GIT_REFLOG_ACTION: reason },
    causes: [[/would be overwritten|would lose/, REFUSALS["merge-overwrites"]], [
      /Not possible to fast/,
      REFUSALS["branch-moved"],
    ]],
  });
}
