/** The user's shell, git and gh. */
import { isOlder, versionIn } from "../../../base/text/version.ts";
import { Git } from "../../../core/git/git.ts";
import { isRefusal } from "../../../core/refusals.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { ghEnvironment } from "../../../os/process/environment.ts";
import { findProgram } from "../../../os/process/find_program.ts";
import type { Login } from "../../../os/process/login_shell.ts";
import { run } from "../../../os/process/run.ts";
import { versionOf } from "../../../os/process/version_of.ts";
import { fail, type Finding, ok, warn } from "../finding.ts";

/** The first with `merge-tree --write-tree`. */
const LEAST_GIT = "2.38.0";
const LIMITS = { cwd: "/", timeoutMs: 15_000, maxBytes: 64 * 1024 };

export function checkShell({ gap }: Pick<Login, "gap">): Finding {
  if (!gap) return ok("Your login shell gives its environment.");
  return warn(
    gap === "asks"
      ? "Your shell's start-up files wait for input, so agents lack what they set only on a terminal."
      : "Your login shell did not answer, so agents lack what its start-up files set.",
    "See that its start-up files neither wait nor exit, then run `pond daemon restart`.",
  );
}

export async function checkGit(login: Environment): Promise<Finding> {
  let git: Git;
  try {
    git = await Git.at("/", login);
  } catch (error) {
    return isRefusal(error, "git-missing")
      ? fail("/usr/bin/git does not run.", "Install git. On macOS: xcode-select --install")
      : fail(
        "Git cannot list its configuration.",
        `Run \`/usr/bin/git config --list --show-scope\` to see why. Pond needs git ${LEAST_GIT}.`,
      );
  }
  const version = versionIn(await git.text(["version"]));
  if (!version || isOlder(version, LEAST_GIT)) {
    return fail(
      `/usr/bin/git is ${version ?? "of no known version"}, and Pond needs ${LEAST_GIT}.`,
      "Upgrade the system's git. On macOS, update the Command Line Tools.",
    );
  }
  return ok(`git ${version}.`);
}

/** It makes no connection, so a sign-in that has expired still counts. */
export async function checkGh(login: Environment): Promise<Finding> {
  const program = findProgram("gh", login);
  const env = ghEnvironment(login, login.GH_HOST ?? "github.com");
  const version = program && await versionOf(program, { env, timeoutMs: LIMITS.timeoutMs });
  if (!program || !version) {
    return warn(
      `gh ${program ? "does not run" : "was not found"}, so Pond cannot open pull requests.`,
      "Install GitHub's `gh`, then run `gh auth login`.",
    );
  }
  const host = login.GH_HOST ? ["--hostname", login.GH_HOST] : [];
  const { end } = await run(program, { ...LIMITS, args: ["auth", "token", ...host], env });
  return end === 0 ? ok(`gh ${version}, with a sign-in.`) : warn(
    `gh ${version} has no sign-in, so Pond cannot open pull requests.`,
    "Run `gh auth login`.",
  );
}
