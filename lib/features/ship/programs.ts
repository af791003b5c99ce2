import { resolve } from "node:path";
import type { Git } from "../../core/git/git.ts";
import { programLines } from "../../core/git/own_programs.ts";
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
  const configured = git.config.flatMap(({ key, value }) => {
    const name = HOOKS[action].includes(value) && key.match(/^(hook\..*)\.event$/s)?.[1];
    return name ? [`${value}: ${git.setting(`${name}.command`)}`] : [];
  });
  return [...configured, ...hooks, ...programLines(git.programs?.settings ?? [])];
}
