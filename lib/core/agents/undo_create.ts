/** Takes back a new agent that could not start. */
import { existsSync } from "node:fs";
import { lstat } from "../../base/files.ts";
import { realPath } from "../../base/paths.ts";
import { uncommittedFiles } from "../git/diff.ts";
import { isFilled } from "../git/fill.ts";
import type { Git } from "../git/git.ts";
import { openWorktree, removeWorktree } from "../git/worktree.ts";
import { removeGroupFolder } from "../worktrees/group_folder.ts";
import type { StartingPoint } from "../worktrees/sources.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";

/** More changed files than this are taken for work without a closer look. */
const MAX_COMPARED = 200;

/** It stays, stopped, if anything was changed in its worktree while a sheet was open. */
export async function undoAgent(
  { home, agents, hooks, projects, settings }: LifecycleHost,
  agent: Agent,
  { git, from, isMereCopy }: {
    git: Git;
    from: StartingPoint;
    isMereCopy?(agent: Agent): Promise<boolean>;
  },
): Promise<void> {
  const path = agent.worktree;
  if (!from.adopted) {
    const worktree = await openWorktree(git, path).catch(() => null);
    const hasWork = worktree && await holdsWork(worktree, from.commit, home.scratch);
    if (hasWork && !await isMereCopy?.(agent)) return;
    // Git will not remove one that it had not finished making.
    if (realPath(path) === path) await Deno.remove(path, { recursive: true });
    if (!existsSync(path)) {
      await projects.inTurn(agent.record.repo, () => removeWorktree(git, path));
      removeGroupFolder(agent, agents.all);
    }
  }
  await undoBranch(git, agent.record.branch, from);
  await hooks.run("deleting", agent);
  agents.remove(agent);
  await settings.forgetAgent(agent.id);
}

/** A branch that has moved since is left as it is. */
export async function undoBranch(git: Git, name: string, from: StartingPoint): Promise<void> {
  const { branch, commit } = from;
  if (branch?.was) await git.ask(["update-ref", `refs/heads/${name}`, branch.was, commit]);
  if (branch && !branch.tracks) return;
  const isGone = await git.ask(["update-ref", "-d", `refs/heads/${name}`, commit]) !== null;
  if (isGone) await git.ask(["config", "--local", "--remove-section", `branch.${name}`]);
}

async function holdsWork(git: Git, commit: string, scratch: string): Promise<boolean> {
  if (!await isFilled(git)) return false;
  if (await git.text(["rev-parse", "HEAD"]) !== commit) return true;
  const changed = await uncommittedFiles(git, scratch);
  if (changed.length > MAX_COMPARED) return true;
  // Git calls a file changed from the start if it was committed with other line ends than it asks for.
  for (const path of changed) {
    const now = (await lstat(`${git.folder}/${path}`))?.isFile &&
      await git.text(["hash-object", "--no-filters", "--", path]);
    if (now !== await git.ask(["rev-parse", `${commit}:${path}`])) return true;
  }
  return false;
}
