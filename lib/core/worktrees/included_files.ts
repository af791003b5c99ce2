/** The ignored files, such as .env, that the owner's .worktreeinclude names for new worktrees. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { lstat, makeParents, smallText } from "../../base/files.ts";
import { isWithin, realPath } from "../../base/paths.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Git } from "../git/git.ts";
import { inScratch } from "../git/scratch.ts";
import { refusal } from "../refusals.ts";

const LIST = ".worktreeinclude";
const MAX_INCLUDED = 100_000;

/** The list is read from the owner's checkout, so no branch can ask for more of their files. */
async function namedFiles(project: Git): Promise<{ ignored: string[]; notIgnored: string[] }> {
  if (!existsSync(`${project.folder}/${LIST}`)) return { ignored: [], notIgnored: [] };
  const [named, untracked] = await Promise.all([
    project.list(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${LIST}`]),
    project.list(["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  if (named.length > MAX_INCLUDED) throw refusal("include-too-large");
  const [all, visible] = [new Set(named), new Set(untracked)];
  return { ignored: [...all.difference(visible)], notIgnored: [...all.intersection(visible)] };
}

export async function includedFiles(project: Git): Promise<string[]> {
  return (await namedFiles(project)).ignored.filter((path) => !path.endsWith("/"));
}

/** Each file arrives whole, replaces none, and passes through no link in the worktree. */
export async function copyIncludedFiles(
  project: Git,
  worktree: Git,
  { note }: { note(text: string): void },
): Promise<void> {
  const skipped = (paths: string[], why: string) => {
    if (paths.length > 0) {
      note(`Some files that ${LIST} names were not copied, since ${why}: ${someOf(paths)}.`);
    }
  };
  const isMissing = (path: string) => !existsSync(join(worktree.folder, path));
  const { ignored, notIgnored } = await namedFiles(project);
  const [wanted, blocked]: string[][] = [[], []];
  for (const path of ignored.filter((path) => !path.endsWith("/"))) {
    if (!await makeParents(worktree.folder, path)) blocked.push(path);
    else if (!await lstat(join(worktree.folder, path))) wanted.push(path);
  }
  // A secret that this branch does not ignore would go into its next commit.
  const paths = await ignoredAmong(worktree, wanted);
  const unreadable = await copyAll(paths, { from: project.folder, to: worktree.folder });

  const unsafe = [...notIgnored.filter(isMissing), ...new Set(wanted).difference(new Set(paths))];
  skipped(unsafe, "this branch or your checkout does not ignore them");
  skipped(blocked.filter(isMissing), "this branch has a file or a link in place of their folder");
  skipped(unreadable, "they cannot be read, or are links to nothing");
  skipped(
    ignored.filter((path) => path.endsWith("/") && isMissing(path)),
    "they are repositories of their own",
  );
  skipped(
    behindLinks(project.folder).filter(isMissing),
    "their folder is a link, which must be named itself, with no slash at the end",
  );
}

/** Those of `paths` that the worktree's git ignores. None may lie behind a link. */
export async function ignoredAmong(worktree: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const ignored = await worktree.list(["check-ignore", "--no-index", "-z", "--stdin"], {
    input: paths.map((path) => `./${path}\0`).join(""),
    env: { GIT_LITERAL_PATHSPECS: "0" },
    alsoAccept: 1,
  });
  return ignored.map((path) => path.replace(/^\.\//, ""));
}

/**
 * Returns those that cannot be read. A link stays a link, to the worktree's own copy of its target
 * if there is one. A link to a file that only the checkout has becomes a copy of that file.
 */
export function copyAll(
  paths: string[],
  { from, to }: { from: string; to: string },
  { followLinks = false } = {},
): Promise<string[]> {
  if (paths.length === 0) return Promise.resolve([]);
  // Beside the worktree, since a rename cannot cross disks.
  return inScratch(dirname(to), async (scratch) => {
    const unreadable: string[] = [];
    const links: string[] = [];
    const copy = async (path: string) => {
      const source = join(from, path);
      const file = (await Deno.stat(source).catch(() => null))?.isFile &&
        await Deno.open(source).catch(() => null);
      if (!file) return void unreadable.push(path);
      file.close();
      await Deno.copyFile(source, `${scratch}/file`);
      await Deno.rename(`${scratch}/file`, join(to, path));
    };
    for (const path of paths) {
      if (!followLinks && (await lstat(join(from, path)))?.isSymlink) links.push(path);
      else await copy(path);
    }
    for (const path of links) {
      const target = realPath(join(from, path));
      const isInside = target !== null && isWithin(target, from);
      const own = isInside && join(to, relative(from, target));
      const link = join(to, path);
      if (own && existsSync(own)) await Deno.symlink(relative(dirname(link), own) || ".", link);
      else if (!target || (isInside && !(await lstat(target))?.isDirectory)) await copy(path);
      else await Deno.symlink(target, link);
    }
    return unreadable;
  });
}

/** The list's plain paths that lead through a link, which git does not follow. */
function behindLinks(checkout: string): string[] {
  const lines = (smallText(`${checkout}/${LIST}`) ?? "").split("\n").map((line) => line.trim());
  return lines.filter((line) => /^[^#!].*\//.test(line)).filter((line) => {
    const folder = join(checkout, line.slice(0, line.lastIndexOf("/")));
    return existsSync(join(checkout, line)) && realPath(folder) !== folder;
  });
}
