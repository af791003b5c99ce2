/** Tells a branch's own work from the commits of others that it is built on. */
import type { Environment } from "../../os/platform/system.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { Git } from "./git.ts";
import { tryMerge } from "./merge.ts";

const MAX_LOG_ENTRIES = 500;
const MAX_MERGE_BASES = 8;
/** How a worktree's reflog speaks of a commit that was made there. */
const MADE_HERE =
  /^(\w+) (commit|cherry-pick|revert|am\b|(rebase|pull).*? \((pick|reword|edit|squash|fixup|continue)\)|.*: Merge made)/gm;

/**
 * The commits of `head` that one of `refs` once had, and has lost to a rebase or a reset, beyond
 * those that `known` reach. Work that was made in this worktree, merged and taken out again is
 * still its own.
 */
export async function formerBase(
  git: Git,
  { head, refs, known, earlier = [] }: {
    head: string;
    refs: string[];
    known: string[];
    /** Past values that the reflogs do not list. */
    earlier?: string[];
  },
): Promise<string[]> {
  if (refs.length === 0 || known.includes(head)) return [];
  const most = `--max-count=${MAX_LOG_ENTRIES}`;
  const lines = async (args: string[], input?: string) =>
    (await git.text(args, { input })).split("\n").filter(Boolean);
  const beyond = (others: string[], ...flags: string[]) =>
    lines(
      ["rev-list", "--ignore-missing", ...flags, head, "--stdin"],
      others.map((commit) => `^${commit}\n`).join(""),
    );
  const tips = [...await lines(["rev-list", "--walk-reflogs", most, ...refs, "--"]), ...earlier];
  if (tips.every((tip) => known.includes(tip))) return [];
  const [oldestFirst, neverThere] = await Promise.all([
    beyond(known, "--topo-order", "--reverse", "--parents"),
    beyond([...known, ...tips]),
  ]);
  if (oldestFirst.length === neverThere.length) return [];

  const log = await git.text(["log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--"]);
  // With no log, nothing shows whose they are.
  if (!log) return [];
  const own = new Set([...neverThere, ...log.matchAll(MADE_HERE).map(([, commit]) => commit)]);
  const newest = new Set<string>();
  for (const [commit, ...parents] of oldestFirst.map((line) => line.split(" "))) {
    if (own.has(commit) || parents.some((parent) => own.has(parent))) own.add(commit);
    else {
      newest.add(commit);
      for (const parent of parents) newest.delete(parent);
    }
  }
  return [...newest];
}

/**
 * The commit whose files are what `head` has from `others`. Where it has merged several lines of
 * theirs, that is a merge of those, which is written under `env`. If two conflict, as a commit and
 * its rewritten self can, the one from earlier in `others` stands for both.
 */
export async function startOfOwnWork(
  git: Git,
  { head, others }: { head: string; others: string[] },
  env: Environment,
): Promise<string> {
  const found = await git.text(["merge-base", "--all", head, ...others], { alsoAccept: 1 });
  if (!found) throw refusal("no-merge-base");
  const bases = found.split("\n").slice(0, MAX_MERGE_BASES);
  if (bases.length === 1) return bases[0];
  const present = await git.ask(["merge-base", head, others[0]]);
  let [start, ...rest] = bases.sort((a, b) => Number(b === present) - Number(a === present));
  for (const base of rest) {
    const merge = await mergeIfGitCan(git, [start, base], env);
    if (!merge || merge.conflicts.length > 0) continue;
    const parents = ["-p", start, "-p", base];
    start = await git.text(["commit-tree", ...parents, "-m", "Start", merge.tree], { env });
  }
  return start;
}

export function mergeIfGitCan(git: Git, commits: [string, string], env: Environment) {
  return tryMerge(git, commits, env).catch((error) => {
    if (!isRefusal(error, "git-too-old", "no-merge-base")) throw error;
  });
}

/** As `mergeIfGitCan` for each pair, with one process for them all. */
export async function mergeEach(git: Git, pairs: [string, string][], env: Environment) {
  const args = ["merge-tree", "--stdin", "-z", "--name-only", "--no-messages"];
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  // Each answer is a status, a tree, the paths and an empty entry.
  const answers = (await git.ask(args, { env, input }))?.split("\0\0").slice(0, -1)
    .map((answer) => answer.split("\0")).map(([, tree, ...conflicts]) => ({ tree, conflicts }));
  if (answers?.length === pairs.length) return answers;
  // Git 2.38 has no --stdin, and a later one stops at the first merge that it cannot make.
  const merges = [];
  for (const pair of pairs) merges.push(await mergeIfGitCan(git, pair, env));
  return merges;
}
