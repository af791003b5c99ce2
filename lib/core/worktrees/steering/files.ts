/** The one list of the files in a project that steer an agent, or that a program runs by itself. */
import { relative, resolve } from "node:path";
import { smallText } from "../../../base/files.ts";
import { foldName, isWithin, realPath } from "../../../base/paths.ts";
import { trace } from "../../../base/trace.ts";
import { references } from "./references.ts";

/** Those of one agent CLI. */
export interface CliSteering {
  /** Files and folders that steer it at any depth, in lower case. */
  names: string[];
  /** Paths from the top whose commands and imports name more files that run or steer. */
  loaded: string[];
  /** Its file of instructions, as its users know it. */
  instructions: string;
}

const STEER = ["agents.md", ".envrc", ".mise.toml", "mise.toml", ".worktreeinclude"];
const LOADED = ["AGENTS.md", ".envrc"];

/** Beside the names that steer an agent. */
const RUN_LATER = `.git .gitmodules .gitattributes .gitconfig .lfsconfig .githooks .husky
  .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook .github .gitlab-ci.yml
  .circleci .vscode .idea .zed .cursor .cursorrules .codex .gemini .devcontainer .devcontainer.json
  .exrc .nvim.lua .dir-locals.el .direnv .mise mise.local.toml .mise.local.toml .npmrc .yarnrc
  .yarnrc.yml .yarn .pnpmfile.cjs bunfig.toml .cargo node_modules .venv site-packages __pycache__
  conductor.json .ripgreprc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile`.split(/\s+/);

export class SteeringFiles {
  #names: Set<string>;
  #loaded: string[];

  /** Every CLI's files count for every agent, since the user may run any of them on the result. */
  constructor(clis: CliSteering[]) {
    this.#names = new Set([...STEER, ...clis.flatMap(({ names }) => names)]);
    this.#loaded = [...LOADED, ...clis.flatMap(({ loaded }) => loaded)];
  }

  /** `path` up to its first name that steers, at any depth and in any letter case. */
  part(path: string): string | null {
    const names = path.split("/");
    const index = names.findIndex((name) => this.#names.has(foldName(name)));
    return index === -1 ? null : names.slice(0, index + 1).join("/");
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
      .flatMap((path) => references(path, smallText(`${project}/${path}`) ?? ""))
      .map((word) => resolve(project, word)).filter(isFile);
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
