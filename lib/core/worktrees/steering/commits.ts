import type { Git } from "../../git/git.ts";
import { scriptPaths } from "../../git/own_programs.ts";
import { changesIn, type Review } from "./changes.ts";
import { collect, commandsIn } from "./collect.ts";
import type { SteeringFiles } from "./files.ts";
import { commitTree, entriesOf } from "./tree.ts";

interface Commits {
  from: string;
  to: string;
  steering: SteeringFiles;
  /** More commits, in whose form a file is no change. */
  trusted?: string[];
}

/** How the sensitive files of `to` differ from those of `from`. Nothing is checked out. */
export async function reviewCommit(
  git: Git,
  { from, to, steering, trusted = [] }: Commits,
): Promise<Review> {
  const [before, after] = await Promise.all([entriesOf(git, from), entriesOf(git, to)]);
  const paths = [...after.keys()].filter((path) => steering.part(path));
  // Git would run a filter's new script while it checks out the rest.
  const scripts = scriptPaths(git.programs?.settings ?? []);
  const files = await collect(await commitTree(git, after, paths), { paths, steering, scripts });
  return {
    commands: commandsIn(files, steering),
    changes: await changesIn(git, files, {
      steering,
      before,
      trusted: () => Promise.all(trusted.map((commit) => entriesOf(git, commit))),
    }),
  };
}

export async function sensitivePathsBetween(git: Git, commits: Commits): Promise<string[]> {
  return (await reviewCommit(git, commits)).changes?.paths ?? [];
}

/** The changed files that some tool runs or obeys by itself. */
export async function runLaterBetween(
  git: Git,
  { from, to, steering }: Commits,
): Promise<string[]> {
  const paths = await git.list(["diff-tree", "-r", "-z", "--name-only", from, to]);
  return paths.filter((path) => steering.runsLater(path, []));
}
