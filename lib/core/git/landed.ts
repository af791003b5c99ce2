/** Work that the base has taken by a squash, though it has none of the commits. */
import type { Environment } from "../../os/platform/system.ts";
import type { Git } from "./git.ts";
import { isAncestor } from "./repository.ts";
import { POND_IDENTITY } from "./scratch.ts";

const MAX_OWN_COMMITS = 50;
const MAX_BASE_COMMITS = 500;
const MAX_PATCHES_COMPARED = 5;
const MAX_REMEMBERED = 1000;

export interface Landed {
  /** The branch's newest commit whose work the base has. */
  commit: string;
  /** The base's commit that brought it. */
  as: string;
}

/** By a branch's commit and its base's, which settle the answer for good. */
const searched = new Map<string, Landed | null>();

/**
 * Null also once the branch has merged the base, since git then knows. `told` is what GitHub said:
 * the commit that it merged, and its merge commit.
 */
export async function landedWork(
  git: Git,
  { head, tips, told }: { head: string; tips: string[]; told?: string[] },
): Promise<Landed | null> {
  const key = [head, ...tips].join();
  const found = (told && await confirmed(git, { head, tips, told })) ?? searched.get(key);
  if (found !== undefined) return found;
  const landed = await search(git, head, tips);
  if (searched.size >= MAX_REMEMBERED) searched.clear();
  searched.set(key, landed);
  return landed;
}

async function confirmed(
  git: Git,
  { head, tips, told: [merged, as] }: { head: string; tips: string[]; told: string[] },
): Promise<Landed | null> {
  const isInBase = async (commit: string) =>
    await git.ask(["rev-list", "-1", commit, "--not", ...tips, "--"]) === "";
  const commit = await git.ask(["merge-base", head, merged]);
  const isNews = commit && await isInBase(as) && !await isInBase(commit) &&
    !await isAncestor(git, as, head);
  return isNews ? { commit, as } : null;
}

/** Looks for a commit of the base that changes what the branch had changed up to one of its own. */
async function search(git: Git, head: string, tips: string[]): Promise<Landed | null> {
  const from = await git.ask(["merge-base", head, ...tips]);
  if (!from || from === head || tips.every((tip) => tip === from)) return null;
  const [own, theirs] = await Promise.all([
    git.text(["rev-list", `-${MAX_OWN_COMMITS}`, "--ancestry-path", `${from}..${head}`, "--"]),
    git.text(["rev-list", `-${MAX_BASE_COMMITS}`, "--no-merges", ...tips, `^${head}`, "--"]),
  ]);
  if (!own || !theirs) return null;
  // A second commit on a line stands in for the first one's parents.
  const [ours, bases] = await Promise.all([
    changesOf(git, own.split("\n").map((commit) => `${commit} ${from}`)),
    changesOf(git, theirs.split("\n")),
  ]);
  const patchId = async (line: string) => {
    const args = ["diff-tree", "--stdin", "-p", "-U0", "--full-index", "--no-renames"];
    const input = await git.bytes(args, { input: `${line}\n` });
    return (await git.text(["patch-id", "--stable"], { input })).split(" ")[0];
  };
  let compared = 0;
  for (const [commit, files] of ours) {
    for (const [as, changed] of bases) {
      if (!files.keys().every((path) => changed.has(path))) continue;
      const isSame = files.entries().every(([path, blob]) => changed.get(path) === blob) ||
        (files.size === changed.size && compared++ < MAX_PATCHES_COMPARED &&
          await patchId(`${commit} ${from}`) === await patchId(as));
      if (isSame) return { commit, as };
    }
  }
  return null;
}

/** For each commit that changes anything, the mode and blob that it gives to each path. */
async function changesOf(git: Git, lines: string[]): Promise<Map<string, Map<string, string>>> {
  const args = ["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames"];
  const entries = (await git.list(args, { input: `${lines.join("\n")}\n` })).values();
  const changes = new Map<string, Map<string, string>>();
  let files = new Map<string, string>();
  for (const entry of entries) {
    const [, mode, , blob] = entry.split(" ");
    if (entry.startsWith(":")) files.set(entries.next().value!, `${mode} ${blob}`);
    else changes.set(entry, files = new Map());
  }
  return changes;
}

/** `tip`, or a commit with its files from which a merge learns that it has the landed work. */
export async function knowingOf(
  git: Git,
  tip: string,
  { landed, env }: { landed?: Landed | null; env?: Environment },
): Promise<string> {
  if (!landed || !await isAncestor(git, landed.as, tip)) return tip;
  const parents = ["-p", tip, "-p", landed.commit];
  return git.text(["commit-tree", ...parents, "-m", "Landed", `${tip}^{tree}`], {
    env: { ...env, ...POND_IDENTITY },
  });
}
