/** The files in a project that a program runs or obeys by itself, before anyone has reviewed them. */
import { relative, resolve } from "node:path";
import { smallText } from "../../../base/files.ts";
import { fold, references, sensitivePart } from "./paths.ts";
import { isWithin, realPath } from "../../../base/paths.ts";
import { trace } from "../../sandbox/trace.ts";

/** Beside the names that steer an agent. */
const NAMES = `.git .gitmodules .gitattributes .gitconfig .lfsconfig .githooks .husky
  .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook .github .gitlab-ci.yml
  .circleci .vscode .idea .zed .cursor .cursorrules .codex .gemini .devcontainer .devcontainer.json
  .exrc .nvim.lua .dir-locals.el .direnv .mise mise.local.toml .mise.local.toml .npmrc .yarnrc
  .yarnrc.yml .yarn .pnpmfile.cjs bunfig.toml .cargo node_modules .venv site-packages __pycache__
  conductor.json .ripgreprc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile`.split(/\s+/);

/** Files whose commands and imports name more files that run or steer. */
const STEERING = [
  "CLAUDE.md",
  "CLAUDE.local.md",
  "AGENTS.md",
  ".envrc",
  ".mcp.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
];

/** `path` and each of `guarded` are relative to the project. */
export function runsLater(path: string, guarded: string[]): boolean {
  const folded = fold(path);
  const names = folded.split("/");
  return sensitivePart(path) !== null || names.some((name) => NAMES.includes(name)) ||
    // With a HEAD file, any folder can pass for a repository whose configuration names programs.
    names.at(-1) === "head" ||
    guarded.some((place) => isWithin(folded, fold(place)));
}

/**
 * What runs later in this project under a name that does not show it: where the names above link
 * to, what the steering files mention, and those of `programs` that lie inside.
 */
export function guardedPaths(project: string, programs: string[]): string[] {
  const mentioned = STEERING.flatMap((path) =>
    references(path, smallText(`${project}/${path}`) ?? "")
  )
    .map((word) => resolve(project, word)).filter(isFile);
  const named = [...NAMES, ...STEERING, ".claude"].map((name) => `${project}/${name}`);
  const paths = [...named, ...mentioned, ...programs].flatMap((path) => trace(path)?.real ?? [])
    .filter((path) => path !== project && isWithin(path, project))
    .map((path) => relative(project, path));
  return [...new Set(paths)].filter((path) => !runsLater(path, []));
}

function isFile(path: string): boolean {
  const real = realPath(path);
  return real !== null && Deno.statSync(real).isFile;
}
