/** Writes what the agent is shown beside its private git folder, from the user's repository. */
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { smallText } from "../../../base/files.ts";
import { isWithin } from "../../../base/paths.ts";
import { GIT, type Git } from "../../../core/git/git.ts";
import { quote, writeScript, writeWhole } from "../../../core/sandbox/shell.ts";
import { RESERVED } from "../../../core/worktrees/steering/files.ts";
import { findProgram, isProgram } from "../../../os/process/find_program.ts";
import { run } from "../../../os/process/run.ts";
import { entriesOf, type Entry, privateConfig } from "./config.ts";
import { type Layout, removeAll } from "./layout.ts";

const MAX_ALTERNATE_DEPTH = 5;
const MAX_HOOKS = 100;
const MAX_COPIED_BYTES = 16 * 1024 * 1024;
const EXEC_PATH_LIMITS = { timeoutMs: 10_000, maxBytes: 8192 };

/** Folders that the sandbox holds read-only, which `git clean` and `git stash` must pass by. */
const HELD = RESERVED.map((name) => `/${name}/`);

/** Only so that the agent hears of it at once. What holds is that Pond takes the one branch. */
const ONE_BRANCH = `
[ "$1" = prepared ] || exit 0
read -r own <"$own_file"
while read -r old new ref; do
  case $ref:$new in
    "$own":*[!0]*) ;;
    refs/heads/* | refs/tags/*)
      echo "A contained agent works on its own branch alone. Pond's window can rename it." >&2
      exit 1 ;;
  esac
done`;

/** The folders of objects that the user's repository has, with those that it borrows itself. */
export function objectFolders(objects: string, depth = MAX_ALTERNATE_DEPTH): string[] {
  const lines = (depth > 0 && smallText(`${objects}/info/alternates`) || "").split("\n");
  const borrowed = lines.filter((line) => line && !line.startsWith("#"))
    .map((line) => resolve(objects, line)).filter(existsSync);
  return [objects, ...borrowed.flatMap((folder) => objectFolders(folder, depth - 1))];
}

/** The hook reads it, so that it follows a rename. */
export function showBranch({ shown }: Layout, branch: string): void {
  writeWhole(`${shown}/branch`, `refs/heads/${branch}\n`);
}

export async function writeTemplate(layout: Layout, git: Git): Promise<void> {
  const { template, shown } = layout;
  const [{ own, common }, listing] = await Promise.all([
    git.folders(),
    git.text(["config", "--list", "--show-scope", "-z"]),
    removeAll(template),
  ]);
  for (const name of ["objects/info", "refs/heads", "hooks", "info"]) {
    Deno.mkdirSync(`${template}/${name}`, { recursive: true, mode: 0o700 });
  }
  const copy = (from: string, to: string, mode?: number) => {
    const text = smallText(from, MAX_COPIED_BYTES);
    return text !== null && writeWhole(to, text, mode);
  };
  copy(`${common}/shallow`, `${template}/shallow`);
  const excluded = smallText(`${common}/info/exclude`, MAX_COPIED_BYTES) ?? "";
  writeWhole(`${template}/info/exclude`, `${excluded}\n${HELD.join("\n")}\n`);
  copy(`${common}/info/attributes`, `${template}/info/attributes`);
  copy(`${own}/info/sparse-checkout`, `${template}/info/sparse-checkout`);
  const { HOME, XDG_CONFIG_HOME } = git.login;
  const pathOf = (key: string) => git.setting(key)?.replace(/^~(?=\/)/, () => HOME);
  // What lies in the worktree is the agent's to read, and could be a link to anything.
  const isOutside = (path: string) => path.startsWith("/") && !isWithin(path, git.folder);
  const hooks = pathOf("core.hookspath") ?? `${common}/hooks`;
  const names = isOutside(hooks) ? await Array.fromAsync(Deno.readDir(hooks)).catch(() => []) : [];
  for (const { name } of names.slice(0, MAX_HOOKS)) {
    const hook = `${hooks}/${name}`;
    if (!name.endsWith(".sample") && isProgram(hook)) {
      Deno.copyFileSync(hook, `${template}/hooks/${name}`);
    }
  }
  await removeAll(`${template}/hooks/reference-transaction`);
  writeScript(
    `${template}/hooks/reference-transaction`,
    `own_file=${quote(`${shown}/branch`)}${ONE_BRANCH}`,
  );

  const usersFile = (key: string, name: string): Entry[] => {
    const path = pathOf(key) ?? `${XDG_CONFIG_HOME || `${HOME}/.config`}/git/${name}`;
    if (!isOutside(path)) return [[key, path]];
    return copy(path, `${shown}/${name}`) ? [[key, `${shown}/${name}`]] : [];
  };
  const added: Entry[] = [
    ...isOutside(hooks) ? [] : [["core.hookspath", hooks] as Entry],
    ...usersFile("core.excludesfile", "ignore"),
    ...usersFile("core.attributesfile", "attributes"),
  ];
  writeWhole(`${template}/config`, privateConfig(entriesOf(listing), added));
  writeWhole(`${template}/objects/info/alternates`, `${common}/objects\n`);
  writeWhole(layout.pointer, `gitdir: ${layout.repository}\n`);
}

/**
 * For a sandbox that cannot show another `.git` in the worktree: a `git` that picks the private
 * folder there, and leaves any other repository alone. Git puts the folder of its own programs first
 * in a hook's PATH, so this one stands in for that folder too.
 */
export async function writeGitProgram({ bin, repository }: Layout, git: Git): Promise<void> {
  const real = findProgram("git", git.login) ?? GIT;
  const asked = await run(real, { args: ["--exec-path"], cwd: "/", env: {}, ...EXEC_PATH_LIMITS });
  const programs = asked.stdout.toString().trim();
  const names = await Array.fromAsync(Deno.readDir(programs)).catch(() => []);
  const before = await Deno.readLink(`${bin}/git-upload-pack`).catch(() => null);
  if (!before || dirname(before) !== programs) {
    await removeAll(bin);
    Deno.mkdirSync(bin);
    for (const { name } of names) {
      if (name !== "git") Deno.symlinkSync(`${programs}/${name}`, `${bin}/${name}`);
    }
  }
  writeScript(
    `${bin}/git`,
    `
top=${quote(git.folder)}
is_in_worktree() {
  while [ $# -gt 0 ]; do
    case $1 in
      -C) cd -P -- "\${2:-.}" || return 1; shift ;;
      -c | --config-env | --namespace | --work-tree) shift ;;
      --git-dir* | --bare | init | clone) return 1 ;;
      -*) ;;
      *) break ;;
    esac
    shift
  done
  cd -P . && at=$PWD || return 1
  while [ -n "$at" ] && [ "$at" != "$top" ] && [ ! -e "$at/.git" ]; do at=\${at%/*}; done
  [ "$at" = "$top" ]
}
if [ -z "\${GIT_DIR-}" ] && (is_in_worktree "$@") 2>/dev/null; then
  export GIT_DIR=${quote(repository)} GIT_WORK_TREE="$top"
  ${names.length > 0 ? `export GIT_EXEC_PATH=${quote(bin)}` : ""}
fi
exec ${quote(real)} "$@"`,
  );
}
