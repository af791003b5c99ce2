/** What git may start on a commit or push, and how that differs from when the owner last let it. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { smallText } from "../../base/files.ts";
import { isWithin, realPath } from "../../base/paths.ts";
import { commandWords } from "../../base/text/command_words.ts";
import { diffOf } from "../../base/text/diff_of.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { type AgentLogin, isStrangers } from "../../core/agents/from_checkout.ts";
import { wasContained } from "../../core/agents/was_contained.ts";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { copyHookFolder, innerHookFolder } from "../../core/git/hook_folder.ts";
import { programLines, scriptPaths } from "../../core/git/own_programs.ts";
import { HOOK_SETTINGS } from "../../core/worktrees/steering/files.ts";
import { type Environment, system } from "../../os/platform/system.ts";
import { hookEnvironment, worktreeEnvironment } from "../../os/process/environment.ts";
import { isProgram } from "../../os/process/find_program.ts";
import type { ShipHost } from "./host.ts";
import { type HookFiles, lastRun, noteRun } from "./settings.ts";

const MAX_HOOK_FILES = 100;
const MAX_WORDS_FOLLOWED = 2000;
const MAX_HASHED_BYTES = 64 * 1024 * 1024;
const MAX_SHOWN_LENGTH = 120_000;
const PACKAGE_TOOL = /^(npm|npx|pnpm|yarn|bunx?|lint-staged)$/;
const PACKAGE_FIELDS = ["scripts", "lint-staged", "husky", "simple-git-hooks"];

/** What git itself looks for in PATH. */
const GIT_HELPERS = ["git", "git-crypt", "git-lfs", "gh", "gpg", "gpgsm", "ssh", "ssh-keygen"];

const HOOKS = {
  commit: [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-index-change",
    "reference-transaction",
    "pre-auto-gc",
  ],
  push: ["pre-push", "reference-transaction"],
};

/** A file in the hooks folder, or with `key` the command of that setting. */
export interface Hook {
  event: string;
  program: string;
  key?: string;
}

export interface Programs {
  hooks: Hook[];
  /** The hooks, and the programs that the repository configures. */
  names: string[];
  /** Why hooks that the owner would expect will not run. */
  skipped: string[];
  /** Of the hooks and what they run: each that is new, changed or gone since the last time. */
  shown: { path: string; diff: string }[];
  notShown: string[];
  /** Every file that a contained agent has changed, if something is about to run outside its sandbox. */
  exposed: string[];
  /** The same while all that would run is the same. */
  digest: string;
  /** What git runs them with, beyond its usual environment. */
  env: Environment;
  /** For after the owner's click. */
  noteRun(): Promise<void>;
}

export async function programsFor(
  { home, projects, settings }: ShipHost,
  agent: Agent,
  { git, login, action }: { git: Git; login: AgentLogin; action: keyof typeof HOOKS },
): Promise<Programs> {
  const project = await projects.of(agent);
  await Promise.all([copyHookFolder(project, git), settings.ready]);
  const shownFolder = await git.text(["rev-parse", "--git-path", "hooks"], { asUser: true });
  const folder = resolve(git.folder, shownFolder);
  const events = HOOKS[action];
  const hooks = events.filter((name) => isProgram(`${folder}/${name}`));
  const commands = git.config.flatMap(({ key, value }): Hook[] => {
    const name = events.includes(value) && key.match(/^(hook\..*)\.event$/s)?.[1];
    const command = name && git.setting(`${name}.command`);
    return command && git.setting(`${name}.enabled`) !== "false"
      ? [{ event: value, program: command, key: `${name}.command` }]
      : [];
  });
  const configured = commands.map(({ event, program }) => `${event}: ${program}`);
  const own = git.programs?.settings ?? [];
  const names = [...configured, ...hooks, ...programLines(own)];

  const hasHooks = hooks.length + configured.length > 0;
  // Only a hook has a reason to find programs in the worktree, where the agent writes.
  const env: Environment = isStrangers({ settings }, agent) ? {} : {
    LANG: system.defaultLocale,
    ...hookEnvironment(hasHooks ? login.env() : login.login.env),
    ...worktreeEnvironment({ ...agent.record, worktree: agent.worktree }, "hook"),
  };
  const searched = (env.PATH?.split(":") ?? []).map((path) => resolve(git.folder, path))
    .map((path) => realPath(path) ?? path).filter((path) => isWithin(path, git.folder));

  const files = await filesRun(git, {
    first: [
      ...hooks.flatMap((name) => [`${folder}/${name}`, `.husky/${name}`]),
      ...(hasHooks ? HOOK_SETTINGS : []),
      ...scriptPaths(own),
      ...searched.flatMap((folder) => GIT_HELPERS.map((name) => `${folder}/${name}`)),
    ],
    configured,
    searched,
  });
  const place = { repo: agent.record.repo, action };
  return {
    hooks: [...commands, ...hooks.map((event) => ({ event, program: `${folder}/${event}` }))],
    names,
    env,
    skipped: skippedHooks(project, git, {
      folder,
      absent: events.filter((name) => !hooks.includes(name)),
    }),
    ...changesBetween(lastRun(settings, place), files),
    exposed: wasContained({ home }, agent) && names.length > 0 ? await changedBy(agent, git) : [],
    digest: hash(JSON.stringify([names, own, files])),
    noteRun: () => noteRun(settings, place, files),
  };
}

/** No parser can follow all that a hook goes on to run, such as a project's tests. */
async function changedBy({ record }: Agent, git: Git): Promise<string[]> {
  const from = await git.ask(["merge-base", "--end-of-options", "HEAD", record.base]) ??
    record.startCommit ?? "HEAD";
  const lists = await Promise.all([
    git.list([
      "diff",
      "-z",
      "--name-only",
      "--no-renames",
      "--diff-filter=d",
      "--ignore-submodules=dirty",
      from,
      "--",
    ]),
    git.list(["ls-files", "-z", "--others", "--exclude-standard"]),
    ignoredPaths(git).then((paths) => paths.map((path) => `${path} (ignored, and may be changed)`)),
  ]);
  return [...[...lists[0], ...lists[1]].sort(), ...lists[2]];
}

function skippedHooks(
  project: Git,
  git: Git,
  { folder, absent }: { folder: string; absent: string[] },
): string[] {
  const path = git.setting("core.hookspath");
  if (path && !existsSync(folder)) {
    return [
      `All: core.hooksPath names ${path}, which this worktree lacks. Run the project's install step, such as npm install, in the Shell tab.`,
    ];
  }
  const inner = innerHookFolder(git);
  return absent.flatMap((name) => {
    if (isFile(`${folder}/${name}`)) {
      return `${name}: it is not executable. To have it run, use chmod +x on ${folder}/${name}`;
    }
    return inner && isProgram(`${project.folder}/${inner}/${name}`)
      ? `${name}: your checkout has it in ${inner}, and this worktree does not.`
      : [];
  });
}

/** The `first` files, and the files of the repository that scripts among them mention, also by a name in a `searched` folder. */
async function filesRun(
  git: Git,
  { first, configured, searched }: { first: string[]; configured: string[]; searched: string[] },
): Promise<HookFiles> {
  const { common } = await git.folders();
  const files: HookFiles = {};
  const add = (name: string, text: string) => files[name] = { id: hash(text), text };
  const pending = new Set(first.map((path) => resolve(git.folder, path)).filter(isFile));
  const scripts = packageScripts(git.folder);
  function follow(text: string, beside: string): void {
    const words = commandWords([text]).slice(0, MAX_WORDS_FOLLOWED);
    const named = words.some((word) => PACKAGE_TOOL.test(word)) ? words : [];
    for (const name of named.flatMap((word) => [`pre${word}`, word, `post${word}`])) {
      const script = scripts.get(name);
      if (scripts.delete(name) && typeof script === "string") follow(script, git.folder);
    }
    for (const word of words) {
      if (PACKAGE_TOOL.test(word)) add("package.json (what hooks use)", packageFields(git.folder));
      for (const path of [git.folder, beside, ...searched].map((folder) => resolve(folder, word))) {
        const isOurs = [git.folder, `${common}/hooks`, beside].some((top) => isWithin(path, top));
        if (isOurs && pending.size < MAX_HOOK_FILES && isFile(path)) pending.add(path);
      }
    }
  }
  if (configured.length > 0) add("hooks in git's configuration", `${configured.join("\n")}\n`);
  follow(configured.join("\n"), git.folder);
  for (const path of pending) {
    const name = isWithin(path, git.folder)
      ? relative(git.folder, path)
      : isWithin(path, common)
      ? `.git/${relative(common, path)}`
      : path;
    const text = smallText(path);
    if (text === null || /[\0\ufffd]/.test(text)) files[name] = { id: await hashFile(path) };
    else {
      add(name, text);
      if (text.startsWith("#!") || /^[^.]+$|\.(sh|ya?ml|toml)$/.test(name.replace(/.*\//, ""))) {
        follow(text.replace(/^\s*#.*/gm, ""), dirname(path));
      }
    }
  }
  return files;
}

function packageFields(folder: string): string {
  const text = smallText(`${folder}/package.json`) ?? "{}";
  try {
    const all = JSON.parse(text.replace(/^\ufeff/, ""));
    const fields = Object.fromEntries(PACKAGE_FIELDS.map((name) => [name, all[name]]));
    return `${JSON.stringify(fields, null, 2)}\n`;
  } catch {
    return text;
  }
}

function packageScripts(folder: string): Map<string, unknown> {
  try {
    return new Map(
      Object.entries(JSON.parse(packageFields(folder)).scripts).slice(0, MAX_HOOK_FILES),
    );
  } catch {
    return new Map();
  }
}

function changesBetween(before: HookFiles, now: HookFiles): Pick<Programs, "shown" | "notShown"> {
  const changes: Pick<Programs, "shown" | "notShown"> = { shown: [], notShown: [] };
  let room = MAX_SHOWN_LENGTH;
  for (const path of new Set([...Object.keys(now), ...Object.keys(before)])) {
    if (before[path]?.id === now[path]?.id) continue;
    const text = now[path] ? now[path].text : "";
    const diff = text !== undefined && diffOf(before[path]?.text ?? "", text);
    if (diff && diff.length <= room) {
      room -= diff.length;
      changes.shown.push({ path, diff });
    } else changes.notShown.push(path);
  }
  return changes;
}

function isFile(path: string): boolean {
  const real = realPath(path);
  return real !== null && Deno.statSync(real).isFile;
}

function hash(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** One that is too large to read is told by its size and times. */
async function hashFile(path: string): Promise<string> {
  const { size, mtime, ctime } = await Deno.stat(path);
  const bytes = size <= MAX_HASHED_BYTES && await Deno.readFile(path).catch(() => null);
  return hash(bytes || JSON.stringify([size, mtime, ctime]));
}
