import { existsSync } from "node:fs";
import { branchNames, defaultBranch } from "../../../core/git/repository.ts";
import { checkouts } from "../../../core/git/worktree.ts";
import type { Folder } from "../api.ts";
import { Refusal } from "../../../core/refusals.ts";
import { suggestCommands } from "../../../core/worktrees/suggestions.ts";
import type { Handler } from "../context.ts";
import { projectView } from "../state.ts";

const MAX_COMPLETIONS = 200;

export const add: Handler<"project.add"> = async ({ daemon }, { repo }) => {
  const { folder } = await daemon.projects.open(repo);
  daemon.projects.add(folder);
  return projectView(daemon, folder);
};

export const remove: Handler<"project.remove"> = ({ daemon }, { repo }) => {
  if (daemon.agents.all.some(({ record }) => record.repo === repo)) {
    throw new Refusal("project-in-use");
  }
  daemon.projects.remove(repo);
};

export const branches: Handler<"project.branches"> = async ({ daemon }, { repo }) => {
  const git = await daemon.projects.open(repo);
  return { default: (await defaultBranch(git)).name, branches: await branchNames(git) };
};

export const completeFolders: Handler<"folders.complete"> = async ({ daemon }, { path }) => {
  const typed = daemon.projects.expandHome(path === "" || path === "~" ? "~/" : path);
  if (!typed.startsWith("/")) return [];
  const parent = typed.slice(0, typed.lastIndexOf("/") + 1);
  const fold = (name: string) => name.normalize().toLowerCase();
  const start = fold(typed.slice(parent.length));
  const entries = await Array.fromAsync(Deno.readDir(parent)).catch(() => []);
  return entries
    .filter(({ name }) => fold(name).startsWith(start) && (start || !name.startsWith(".")))
    .filter(({ name, isDirectory, isSymlink }) =>
      isDirectory || (isSymlink && existsSync(`${parent}${name}/`))
    )
    .map(({ name }) => name).sort((a, b) => a.localeCompare(b)).slice(0, MAX_COMPLETIONS)
    .map((name): Folder => ({
      name,
      path: parent + name,
      isRepo: existsSync(`${parent}${name}/.git`),
    }));
};

export const suggestions: Handler<"project.suggestions"> = async ({ daemon }, { repo }) =>
  suggestCommands((await daemon.projects.open(repo)).folder);

export const worktrees: Handler<"project.worktrees"> = async ({ daemon }, { repo }) => {
  const taken = new Set(daemon.agents.all.map(({ worktree }) => worktree));
  return (await checkouts(await daemon.projects.open(repo)))
    .flatMap(({ path, branch, isMain }) => isMain || taken.has(path) ? [] : { path, branch });
};
