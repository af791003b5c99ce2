/**
 * All that Pond does in the private git folder. Its configuration, hooks, links and alternates may be
 * anything, so each step runs in a sandbox that reaches less than the agent does, and what comes out
 * is checked.
 */
import type { Buffer } from "node:buffer";
import { lstat } from "../../../base/files.ts";
import { realPath } from "../../../base/paths.ts";
import { ObjectId } from "../../../base/text/checked.ts";
import { GIT, type Git } from "../../../core/git/git.ts";
import { UNFINISHED } from "../../../core/git/worktree.ts";
import { type BackEnd, writeEnter } from "../../../core/sandbox/enter.ts";
import { makePolicy } from "../../../core/sandbox/policy.ts";
import { quote } from "../../../core/sandbox/shell.ts";
import type { Home } from "../../../os/home.ts";
import { readUnlinked } from "../../../os/platform/read_unlinked.ts";
import { run } from "../../../os/process/run.ts";
import { type Layout, removeAll } from "./layout.ts";
import { refusal } from "./refusals.ts";
import { objectFolders } from "./template.ts";

const LIMITS = { timeoutMs: 120_000, maxBytes: 256 * 1024 * 1024 };
export const MAX_HEAD_BYTES = 4096;

const GIT_THERE = `git() {
  ${GIT} -c core.hooksPath=/dev/null -c core.fsmonitor=false -c safe.directory='*' "$@"
}`;

const LOOK = `
echo "$(git rev-parse --verify --quiet "$1^{commit}")"
export GIT_INDEX_FILE="$TMPDIR/index"
if cp index "$GIT_INDEX_FILE" && unmerged=$(git ls-files --unmerged); then
  if [ -n "$unmerged" ]; then echo unmerged; else git write-tree --missing-ok; fi
fi
true`;

/** $1 is the template, and $2 the branch. What is not named stays: commits, logs, a stash, a rebase. */
const FURNISH = `
chmod u+rwx . && chmod -R u+rwX . 2>/dev/null
for name in objects objects/info objects/pack refs refs/heads logs; do
  [ -d $name ] && [ ! -L $name ] || rm -f $name
done
rm -rf config config.worktree commondir hooks info shallow objects/info/alternates
cp -R "$1/." . || exit
[ -f HEAD ] && [ ! -L HEAD ] && git rev-parse --git-dir || { rm -rf HEAD; echo "ref: $2" >HEAD; }
git for-each-ref --count=1 refs/stash || rm -rf packed-refs`;

export interface Look {
  /** Null if its branch is gone or broken. */
  commit: string | null;
  /** What is staged. Null if the index is gone or broken, or has conflicts. */
  tree: string | null;
  isOnBranch: boolean;
  /** A merge, rebase or the like has stopped half way. */
  isBusy: boolean;
}

export class Inside {
  private constructor(readonly layout: Layout, private enter: string) {}

  static async open(
    layout: Layout,
    { git, home, backEnd }: { git: Git; home: Home; backEnd: BackEnd },
  ): Promise<Inside> {
    const { repository, scratch, shown, temp } = layout;
    await removeAll(scratch);
    await Deno.mkdir(temp, { recursive: true, mode: 0o700 });
    const [objects, ...borrowed] = objectFolders(`${(await git.folders()).common}/objects`);
    const policy = makePolicy({
      bundle: shown,
      project: realPath(objects)!,
      gitFolder: null,
      workspace: repository,
      temp,
      home: realPath(git.login.HOME)!,
      pondHome: realPath(home.root)!,
      worktrees: home.worktrees,
      login: {},
      alsoRead: [objects, ...borrowed],
    });
    return new Inside(layout, writeEnter(backEnd, policy, scratch));
  }

  /** Runs shell text in the git folder, with `git` working on it, and returns the output. */
  async run(script: string, args: string[] = [], input?: string | Uint8Array): Promise<Buffer> {
    const { repository, temp } = this.layout;
    if (!(await lstat(repository))?.isDirectory) throw refusal("contained-git-unreadable");
    const start = `${GIT_THERE}
      export GIT_DIR=${quote(repository)} GIT_WORK_TREE=${quote(temp)} LC_ALL=C
      export GIT_NO_REPLACE_OBJECTS=1 GIT_ALLOW_PROTOCOL=none
      chmod u+rwx "$GIT_DIR"; cd "$GIT_DIR" || exit`;
    const { end, stdout, stderr } = await run(this.enter, {
      args: ["", "/bin/sh", "-c", `${start}\n${script}`, "sh", ...args],
      cwd: temp,
      env: {},
      input,
      ...LIMITS,
    });
    if (end === 0) return stdout;
    if (end === "too-large") throw refusal("contained-git-too-large");
    throw refusal(/\.lock/.test(stderr) ? "contained-git-locked" : "contained-git-unreadable");
  }

  /** At rest nothing of the agent's runs, so any lock is a stale one. */
  async furnish(branch: string, { isAtRest = false, isStale = false } = {}): Promise<void> {
    const before = [
      isAtRest ? "find . -name '*.lock' -prune -exec rm -rf {} +" : "",
      isStale ? `rm -rf ${UNFINISHED.join(" ")}` : "",
    ];
    await this.run(before.join("\n") + FURNISH, [
      this.layout.template,
      `refs/heads/${branch}`,
    ]);
  }

  async look(branch: string): Promise<Look> {
    const { repository } = this.layout;
    const ref = `refs/heads/${branch}`;
    const [commit, tree] = (await this.run(LOOK, [ref])).toString("latin1", 0, 200).split("\n");
    const marks = await Promise.all(UNFINISHED.map((name) => lstat(`${repository}/${name}`)));
    return {
      commit: ObjectId.safeParse(commit).data ?? null,
      tree: ObjectId.safeParse(tree).data ?? null,
      isOnBranch: textIn(this.layout, "HEAD", MAX_HEAD_BYTES) === `ref: ${ref}\n`,
      isBusy: tree === "unmerged" || marks.some(Boolean),
    };
  }
}

/** Null unless it is a plain file with no link on the way. */
export function textIn({ repository }: Layout, path: string, maxBytes: number): string | null {
  const bytes = readUnlinked(repository, path, maxBytes);
  return bytes && new TextDecoder().decode(bytes);
}
