import { resolve } from "node:path";
import { repositoryPrograms } from "../../core/git/config_guard.ts";
import type { Git } from "../../core/git/git.ts";
import { isProgram } from "../../os/process/find_program.ts";

const HOOKS = {
  commit: [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-index-change",
    "reference-transaction",
  ],
  push: ["pre-push", "reference-transaction"],
};

/** The hooks and configured programs that git, run as the user would run it, may start. */
export async function programsFor(git: Git, action: keyof typeof HOOKS): Promise<string[]> {
  const folder = await git.text(["rev-parse", "--git-path", "hooks"], { asUser: true });
  const hooks = HOOKS[action].filter((name) => isProgram(resolve(git.folder, folder, name)));
  const monitor = git.config.some(({ key, value, trusted }) =>
    !trusted && key === "core.fsmonitor" && !/^(true|false)$/.test(value)
  );
  return [...hooks, ...repositoryPrograms(git.config), ...(monitor ? ["core.fsmonitor"] : [])];
}
