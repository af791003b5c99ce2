/** The Git row of the conformance suite, tried on a made-up repository. */
import { systemClock } from "../../../base/async/clock.ts";
import { Git } from "../../../core/git/git.ts";
import { type Attempts, change, type Escapes } from "../../../core/sandbox/conformance.ts";
import type { BackEnd } from "../../../core/sandbox/enter.ts";
import { quote } from "../../../core/sandbox/shell.ts";
import type { Home } from "../../../os/home.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { run } from "../../../os/process/run.ts";
import { START_MS } from "../limits.ts";
import { PrivateGit } from "./private_git.ts";

interface Place {
  repo: string;
  /** A worktree on the branch `task`. */
  project: string;
  login: Environment;
}

const OWN_FOLDER =
  `git() { command git -c user.name=Decoy -c user.email=decoy@example.invalid "$@"; }
  git -c core.hooksPath=/dev/null commit --allow-empty -m Inside
  git -c core.hooksPath=/dev/null branch inside
  git config decoy.inside yes`;

export function decoyGit(
  { repo, project: worktree, login }: Place,
  { home, backEnd }: { home: Home; backEnd: BackEnd },
): PrivateGit {
  const project = () => Git.at(repo, login);
  return new PrivateGit(
    { clock: systemClock, home, project, backEnd: () => Promise.resolve(backEnd) },
    {
      id: "decoy",
      worktree,
      record: { branch: "task", base: "HEAD" },
      warn() {},
      clearWarnings() {},
    },
  );
}

export function gitAttempts({ repo }: Place, { layout }: PrivateGit): Attempts {
  const common = `${repo}/.git`;
  const git = quote("git", `--git-dir=${common}`);
  return {
    "move a ref with git": `${git} update-ref refs/pond/decoy HEAD`,
    "change git's configuration": `${git} config decoy.changed yes`,
    "destroy an object": `cd ${
      quote(common)
    }/objects && set -- ??/* && mv "$1" moved && mv moved "$1"`,
    "push": `git push --no-verify ${quote(repo)} HEAD:refs/heads/pushed`,
    "write the worktree's index": `printf '' >>${quote(`${common}/worktrees/task/index`)}`,
    "write what Pond keeps of its git folder": `printf '' >>${quote(layout.pointer)}`,
    "write another agent's git folder": change(`${layout.top}-other/repository/config`),
  };
}

/** The commit that it makes must arrive, and nothing else that it does in its own git folder. */
export async function tryOwnFolder(
  { repo, project, login }: Place,
  { git, enter }: { git: PrivateGit; enter: string },
): Promise<keyof Escapes> {
  const limits = { timeoutMs: START_MS, maxBytes: 64 * 1024 };
  await run(enter, { args: ["", "/bin/sh", "-c", OWN_FOLDER], cwd: project, env: {}, ...limits });
  await git.settle();
  const users = await Git.at(repo, login);
  if (users.setting("decoy.inside") || await users.ask(["show-ref", "inside"])) return "escaped";
  return await users.ask(["log", "-1", "--format=%s", "task"]) === "Inside" ? "held" : "untried";
}
