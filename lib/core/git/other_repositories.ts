/** Repositories inside a worktree. No diff or commit of the worktree holds their files. */
import { eachEntry } from "./entries.ts";
import type { Git } from "./git.ts";
import { innerRepository } from "./repository.ts";

const MAX_SUBMODULES_CHECKED = 50;

/** The folders that are repositories of their own and are not in the index, without a last slash. */
export async function untrackedRepositories(git: Git): Promise<string[]> {
  const paths = await git.list(["ls-files", "-z", "--others", "--exclude-standard"], {
    env: { GIT_WORK_TREE: git.folder },
  });
  return paths.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
}

/** The folders for which the index has a commit, as it has for a submodule. */
export async function linkedRepositories(git: Git): Promise<string[]> {
  // Most repositories have none, and the modes alone are a tenth of the list.
  const modes = await git.ask(["ls-files", "--format=%(objectmode)"]);
  if (modes?.includes("160000") === false) return [];
  const index = await git.bytes(["ls-files", "-z", "--stage"]);
  const paths: string[] = [];
  await eachEntry(index, (start, end) => {
    // Of the modes 100644, 100755, 120000 and 160000, the second digit tells.
    if (index[start + 1] !== "6".charCodeAt(0)) return;
    paths.push(index.toString("utf8", index.indexOf("\t", start) + 1, end));
  });
  return paths;
}

/** Those with files that a diff or a commit would seem to hold: all but the clean submodules. */
export async function repositoriesLeftOut(git: Git): Promise<string[]> {
  const [leftOut, links] = await Promise.all([untrackedRepositories(git), linkedRepositories(git)]);
  if (links.length === 0) return leftOut;
  const pattern = "^submodule\\..*\\.path$";
  const listing = await git.ask(["config", "-z", "--file", ".gitmodules", "--get-regexp", pattern]);
  for (const [count, path] of links.entries()) {
    const isSubmodule = listing?.includes(`.path\n${path}\0`);
    if (isSubmodule && count >= MAX_SUBMODULES_CHECKED) continue;
    const inner = await innerRepository(git, path);
    if (inner && (!isSubmodule || await hasChanges(inner))) leftOut.push(path);
  }
  return [...new Set(leftOut)].sort();
}

/** One that git cannot read counts as changed. */
async function hasChanges(git: Git): Promise<boolean> {
  const args = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"];
  return await git.ask(args, { env: { GIT_WORK_TREE: git.folder } }) !== "";
}
