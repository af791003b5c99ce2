/** What the owner must know after a rewind, before committing its result. */
import { someOf } from "../../base/text/some_of.ts";
import type { Git } from "../../core/git/git.ts";
import { repositoriesLeftOut } from "../../core/git/other_repositories.ts";
import { baseNow, type Beginning } from "../../core/git/position.ts";
import type { Outcome } from "./put_back.ts";

export async function afterRewind(
  git: Git,
  { base }: Pick<Beginning, "base">,
  { skipped, exposed, head }: Outcome & { head: string },
): Promise<string[]> {
  const left = someOf([...new Set([...skipped, ...await repositoriesLeftOut(git)])]);
  const unignored = someOf(exposed);
  const others = await othersCommits(git, { base, since: head });
  return [
    left &&
    `These were left as they are, since each is too large, is another git repository, or is a folder that holds ignored files: ${left}.`,
    unignored &&
    `Git no longer ignores these, since a .gitignore was put back. Ignore them again, or they count as the agent's changes: ${unignored}.`,
    others === 0
      ? ""
      : `The branch has since gained ${others} ${
        others === 1 ? "commit" : "commits"
      } from its base or from other people. The files now lack that work too, so committing them would revert it. To keep it, undo the rewind and discard in Changes instead.`,
  ].filter(Boolean);
}

async function othersCommits(git: Git, { base, since }: { base: string; since: string }) {
  const authors = (...without: string[]) =>
    git.list(["log", "-z", "--no-merges", "--format=<%ae>", "HEAD", "--not", ...without, "--"]);
  const all = await authors(since);
  if (all.length === 0) return 0;
  const owner = git.setting("user.email")?.toLowerCase();
  const own = (await authors(since, ...(await baseNow(git, base)).tips))
    .filter((author) => !owner || author.toLowerCase() === `<${owner}>`);
  return all.length - own.length;
}
