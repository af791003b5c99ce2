/** The ignored files, such as .env, that the owner's .worktreeinclude names for new worktrees. */
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { lstat, makeParents } from "../../base/files.ts";
import type { Git } from "../git/git.ts";
import { inScratch } from "../git/scratch.ts";
import { refusal } from "../refusals.ts";

const LIST = ".worktreeinclude";
const MAX_INCLUDED = 100_000;

/** The list is read from the owner's checkout, so no branch can ask for more of their files. */
export async function includedFiles(project: Git): Promise<string[]> {
  if (!existsSync(`${project.folder}/${LIST}`)) return [];
  const [named, notIgnored] = await Promise.all([
    project.list(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${LIST}`]),
    project.list(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  if (named.length > MAX_INCLUDED) throw refusal("include-too-large");
  return [...new Set(named).difference(new Set(notIgnored))].filter((path) => !path.endsWith("/"));
}

/** Each file arrives whole, replaces none, and passes through no link in the worktree. */
export async function copyIncludedFiles(
  project: Git,
  worktree: Git,
  { scratch, note }: { scratch: string; note(text: string): void },
): Promise<void> {
  const wanted: string[] = [];
  for (const path of await includedFiles(project)) {
    if (await makeParents(worktree.folder, path) && !await lstat(`${worktree.folder}/${path}`)) {
      wanted.push(`./${path}`);
    }
  }
  if (wanted.length === 0) return;
  // A secret that this branch does not ignore would go into its next commit.
  const paths = await worktree.list(["check-ignore", "--no-index", "-z", "--stdin"], {
    input: `${wanted.join("\0")}\0`,
    env: { GIT_LITERAL_PATHSPECS: "0" },
    alsoAccept: 1,
  });
  if (paths.length < wanted.length) {
    note(
      `Some files that ${LIST} names were not copied, since this branch's .gitignore does not ignore them.`,
    );
  }
  await inScratch(scratch, async (folder) => {
    for (const path of paths) {
      const [from, to] = [project, worktree].map(({ folder }) => resolve(folder, path));
      const info = await lstat(from);
      if (info?.isSymlink) {
        const link = await Deno.readLink(from);
        const target = resolve(dirname(from), link);
        await Deno.symlink(target.startsWith(`${project.folder}/`) ? link : target, to);
      } else if (info?.isFile) {
        await Deno.copyFile(from, `${folder}/file`);
        await Deno.rename(`${folder}/file`, to);
      }
    }
  });
}
