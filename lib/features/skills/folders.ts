/** Where skills work. The paths are the same after a resume, since the conversation names them. */
import { createHash } from "node:crypto";
import { withRealParents } from "../../base/paths.ts";
import type { Home } from "../../os/home.ts";
import { isSkillName } from "./names.ts";
import { refusal } from "./refusals.ts";

/** Holds the work of every skill in one project, given by its real path. */
export function projectWork(home: Home, project: string): string {
  const key = createHash("sha256").update(project).digest("hex").slice(0, 16);
  return withRealParents(`${home.skillWork}/${key}`);
}

export function workFolders(
  home: Home,
  { project, name }: { project: string; name: string },
): { root: string; workspace: string } {
  if (!isSkillName(name)) throw refusal("no-such-skill");
  const root = `${projectWork(home, project)}/${name}`;
  return { root, workspace: `${root}/workspace` };
}
