/** The one list of the files in a project that steer an agent, or that a program runs by itself. */
import { relative, resolve } from "node:path";
import { smallText } from "../../../base/files.ts";
import { foldName, isWithin, realPath } from "../../../base/paths.ts";
import { trace } from "../../../base/trace.ts";
import { type Reference, references } from "./references.ts";

/** Those of one agent CLI. */
export interface CliSteering {
  /** Files and folders that steer it at any depth, in lower case. */
  names: string[];
  /** Paths from the top whose commands and imports name more files that run or steer. */
  loaded: string[];
  /** Its file of instructions, as its users know it. */
  instructions: string;
  /** The commands that it runs when it has loaded a file with this text. */
  commands(text: string): string[];
}

const STEER = `agents.md .envrc .worktreeinclude .mise mise.toml .mise.toml mise.local.toml
  .mise.local.toml`.split(/\s+/);
/** Mise has more places than names can list: one for each environment, and some below .config. */
const MISE =
  /(^|\/)(\.?(mise|rtx)(\.[^/]+)?\.toml|\.config\/mise|mise\/(conf\.d|config[^/]*\.toml))$/;
const LOADED = ["AGENTS.md", ".envrc"];

/** What the usual managers of git hooks read, to learn what a hook is to run. */
export const HOOK_SETTINGS = `.pre-commit-config.yaml .pre-commit-config.yml prek.toml lefthook.yml
  lefthook.yaml lefthook.toml lefthook.json lefthook-local.yml .lefthook.yml .lefthook.yaml
  .lefthook-local.yml .overcommit.yml .huskyrc .huskyrc.json .simple-git-hooks.json .lintstagedrc
  .lintstagedrc.json .lintstagedrc.yml .lintstagedrc.yaml .lintstagedrc.js .lintstagedrc.mjs
  .lintstagedrc.cjs lint-staged.config.js lint-staged.config.mjs lint-staged.config.cjs
  commitlint.config.js commitlint.config.mjs commitlint.config.cjs`.split(/\s+/);

/** What a CLI, git or the owner's shell would run if it appeared at the top of a worktree. */
export const RESERVED = [".claude", ".codex", ".mcp.json", ".envrc", ".husky"];
const RUN_BY_GIT = [".git", ".githooks", ".lefthook", ...HOOK_SETTINGS];

/** Beside the names that steer an agent. */
const RUN_LATER = `.git .gitmodules .gitattributes .gitconfig .lfsconfig .githooks .husky .lefthook
  .github .gitlab-ci.yml .circleci .vscode .idea .zed .cursor .cursorrules .codex .gemini
  .devcontainer .devcontainer.json .exrc .nvim.lua .dir-locals.el .direnv .tool-versions .npmrc
  .yarnrc .yarnrc.yml .yarn .pnpmfile.cjs bunfig.toml .cargo node_modules .venv site-packages
  __pycache__ conductor.json .ripgreprc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile`
  .split(/\s+/).concat(HOOK_SETTINGS);

export class SteeringFiles {
  #names: Set<string>;
  #loaded: string[];

  /** Every CLI's files count for every agent, since the user may run any of them on the result. */
  constructor(private clis: CliSteering[]) {
    this.#names = new Set([...STEER, ...clis.flatMap(({ names }) => names)]);
    this.#loaded = [...LOADED, ...clis.flatMap(({ loaded }) => loaded)];
  }

  /** `path` up to its first name that steers, at any depth and in any letter case. */
  part(path: string): string | null {
    const names = path.split("/");
    const folded = names.map(foldName);
    const index = folded.findIndex((name, at) =>
      this.#names.has(name) || MISE.test(`${folded[at - 1] ?? ""}/${name}`)
    );
    return index === -1 ? null : names.slice(0, index + 1).join("/");
  }

  /** The names, in lower case, of what a CLI or git runs or obeys. */
  get runNames(): string[] {
    return [...new Set([...this.#names, ...RESERVED, ...RUN_BY_GIT])];
  }

  /** Like `part`, with what git runs too. */
  runPart(path: string): string | null {
    const names = path.split("/");
    const index = names.map(foldName)
      .findIndex((name) => RESERVED.includes(name) || RUN_BY_GIT.includes(name));
    return index === -1 ? this.part(path) : names.slice(0, index + 1).join("/");
  }

  commands(text: string): string[] {
    return this.clis.flatMap((cli) => cli.commands(text));
  }

  references(path: string, text: string): Reference[] {
    return references(path, text, this.commands(text));
  }

  /** Whether it is run or obeyed before anyone reviews it. Paths are relative to the project. */
  runsLater(path: string, guarded: string[]): boolean {
    const folded = foldName(path);
    const names = folded.split("/");
    return this.part(path) !== null || names.some((name) => RUN_LATER.includes(name)) ||
      // With a HEAD file, any folder can pass for a repository whose configuration names programs.
      names.at(-1) === "head" ||
      guarded.some((place) => isWithin(folded, foldName(place)));
  }

  /**
   * What runs later in this project under a name that does not show it: where the names above link
   * to, what the loaded files mention, and those of `programs` that lie inside.
   */
  guardedPaths(project: string, programs: string[]): string[] {
    const mentioned = this.#loaded
      .flatMap((path) => this.references(path, smallText(`${project}/${path}`) ?? ""))
      .map(({ from, word }) => resolve(project, from, word)).filter(isFile);
    const named = [...RUN_LATER, ...this.#loaded, ...this.#names].map((name) =>
      `${project}/${name}`
    );
    const paths = [...named, ...mentioned, ...programs].flatMap((path) => trace(path)?.real ?? [])
      .filter((path) => path !== project && isWithin(path, project))
      .map((path) => relative(project, path));
    return [...new Set(paths)].filter((path) => !this.runsLater(path, []));
  }
}

function isFile(path: string): boolean {
  const real = realPath(path);
  return real !== null && Deno.statSync(real).isFile;
}
