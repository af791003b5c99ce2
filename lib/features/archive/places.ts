/** Any folder in Pond's own may be a link to another disk. */
import { dirname } from "node:path";
import { lstat } from "../../base/files.ts";
import { isWithin, realPath, withRealParents } from "../../base/paths.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Home } from "../../os/home.ts";
import { refusal } from "./refusals.ts";

/** Throws while such a disk is away, since its files would pass for removed. */
export async function checkPlaces(home: Home, agent: Agent): Promise<void> {
  if (agent.record.adopted) return;
  const path = `${home.worktrees}/${agent.record.folder}`;
  for (const folder of [home.worktrees, dirname(path)]) await checkPresent(folder);
  if (agent.status === "archived") await checkPresent(home.archive);
  if (withRealParents(path) !== agent.worktree) throw refusal("folder-away");
}

export async function checkPresent(folder: string): Promise<void> {
  if ((await lstat(folder))?.isSymlink && !realPath(folder)) throw refusal("folder-away");
}

/** A link and an edited record can name any folder, so one that is elsewhere must be a linked worktree. */
export async function checkRemovable(home: Home, path: string): Promise<void> {
  const isOurs = isWithin(path, home.root) || (await lstat(`${path}/.git`))?.isFile;
  if (!isOurs || realPath(path) !== path) throw refusal("foreign-worktree");
}
