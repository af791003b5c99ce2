/** What the owner is told about git inside a contained agent. */
import { existsSync } from "node:fs";
import { filterName } from "../../../core/git/filters.ts";
import type { Git } from "../../../core/git/git.ts";

export const OFF_BRANCH =
  "The agent has left its branch, and Pond takes commits from no other. Its files still show as changes. Ask it to switch back, or commit them from the window.";

/** What the user's own git does in this repository, and the agent's cannot. */
export function limitsOf(git: Git): string[] {
  const filters = git.programs?.filters ?? [];
  return [
    /^(true|yes|on|1)$/i.test(git.setting("commit.gpgsign") ?? "") &&
    "A contained agent cannot reach your signing key, so its own commits are not signed. Those that you make from the window are.",
    existsSync(`${git.folder}/.gitmodules`) &&
    "A contained agent can read its submodules, and cannot commit in them or update them. Do that in the Shell tab.",
    filters.length > 0 &&
    `This repository has a git filter of its own${
      filterName(filters)
    }. It gets no key inside a contained agent, whose git may then fail on the files that use it. Commit those from the window.`,
  ].filter((text) => text !== false);
}
