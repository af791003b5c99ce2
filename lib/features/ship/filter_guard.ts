/** Nothing is shipped in plain text that the repository keeps encrypted. */
import { filterName } from "../../core/git/filters.ts";
import type { Git } from "../../core/git/git.ts";
import {
  type Unfiltered,
  unfilteredInCommits,
  unfilteredInTree,
} from "../../core/git/unfiltered.ts";
import { refusal } from "./refusals.ts";

/** Rejects if a commit of `tree` would do harm. Resolves with the lines that its sheet must show. */
export async function checkStaged(
  git: Git,
  staged: { head: string; tree: string },
): Promise<string[]> {
  const found = await unfilteredInTree(git, staged);
  const harmful = found.find(({ harm }) => harm !== "unknown");
  if (!harmful) return lines(found);
  const filter = `their git filter${filterName([harmful.filter])}`;
  throw harmful.isSetUp
    ? refusal("staged-unfiltered", `Some files were staged without ${filter}.`)
    : refusal(
      "filter-missing",
      `Some files would be stored ${
        harmful.harm === "exposed" ? "in plain text, " : ""
      }without ${filter}.`,
    );
}

/** The same for commits that are about to leave the branch, whoever made them. */
export async function checkCommits(
  git: Git,
  range: { head: string; without: string[] },
): Promise<string[]> {
  const found = await unfilteredInCommits(git, range);
  const exposed = found.find(({ harm }) => harm === "exposed");
  if (!exposed) return lines(found);
  throw refusal(
    "plain-text-commit",
    `Commit ${exposed.commit!.slice(0, 12)} holds a file in plain text, without its git filter${
      filterName([exposed.filter])
    }.`,
  );
}

function lines(found: Unfiltered[]): string[] {
  return [...new Set(found.map(({ path, filter }) => `${path} (${filter})`))];
}
