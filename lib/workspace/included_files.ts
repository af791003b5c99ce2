/** The ignored files, such as .env, that the owner's .worktreeinclude names for new worktrees. */
import { existsSync } from "node:fs";
import { lstat, makeParents } from "../files.ts";
import type { Git } from "../git/git.ts";
import { inScratch } from "../git/scratch.ts";
import { Refusal } from "../refusals.ts";

const LIST = ".worktreeinclude";
const MAX_INCLUDED = 100_000;

/** The list is read from the owner's checkout, so no branch can ask for more of their files. */
export async function includedFiles(project: Git): Promise<string[]> {
  if (!existsSync(`${project.folder}/${LIST}`)) return [];
  const [named, notIgnored] = await Promise.all([
    project.list(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${LIST}`]),
    project.list(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  if (named.length > MAX_INCLUDED) throw new Refusal("include-too-large");
  return [...new Set(named).difference(new Set(notIgnored))].filter((path) => !path.endsWith("/"));
}

/** Each file arrives whole, replaces none, and passes through no link in the worktree. */
export async function copyIncludedFiles(
  project: Git,
  { worktree, scratch }: { worktree: string; scratch: string },
): Promise<void> {
  const paths = await includedFiles(project);
  if (paths.length === 0) return;
  await inScratch(scratch, async (folder) => {
    for (const path of paths) {
      const from = `${project.folder}/${path}`;
      const to = `${worktree}/${path}`;
      const info = await lstat(from);
      if (!info || !await makeParents(worktree, path) || await lstat(to)) continue;
      if (info.isSymlink) await Deno.symlink(await Deno.readLink(from), to);
      else if (info.isFile) {
        await Deno.copyFile(from, `${folder}/file`);
        await Deno.rename(`${folder}/file`, to);
      }
    }
  });
}
