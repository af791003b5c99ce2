import { ignoredPaths } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { innerRepository } from "../../git/repository.ts";
import { type Baseline, changesIn, type Review } from "./changes.ts";
import { collect, commandsIn } from "./collect.ts";
import { steeringEverywhere } from "./everywhere.ts";
import { diskTree, type Entry, parseEntries, SUBMODULE_MODE } from "./tree.ts";

/** How the sensitive files on the disk differ from `commit` and from each of `trusted`. */
export async function reviewWorktree(
  git: Git,
  { steering, commit, trusted = [], isOwners, hiddenIn }:
    & Pick<Baseline, "steering" | "isOwners">
    & {
      commit: string;
      trusted?: string[];
      /** Also searches all that git passes by, and links into this folder. */
      hiddenIn?: string;
    },
): Promise<Review> {
  async function read(commit: string) {
    const into = { prefix: "", before: new Map<string, Entry>(), paths: [] as string[] };
    await readRepository(git, commit, into);
    return into;
  }
  const { before, paths } = await read(commit);
  const hidden = hiddenIn
    ? await steeringEverywhere(git.folder, { steering, beside: hiddenIn })
    : { paths: [], unread: [] };
  const files = await collect(diskTree(git.folder), {
    paths: [...paths, ...before.keys(), ...hidden.paths],
    steering,
  });
  for (const folder of hidden.unread) files.set(folder, { kind: "unchecked" });
  return {
    commands: commandsIn(files, steering),
    changes: await changesIn(git, files, {
      steering,
      before,
      isOwners,
      trusted: () => Promise.all(trusted.map(async (commit) => (await read(commit)).before)),
    }),
  };
}

/** Notes a repository's files at `commit` and on disk, and so for each repository inside it. */
async function readRepository(
  git: Git,
  commit: string | undefined,
  into: { prefix: string; before: Map<string, Entry>; paths: string[] },
): Promise<void> {
  const { prefix, before, paths } = into;
  // The agent can edit its git folder, so the work tree is named rather than looked up.
  const list = (...flags: string[]) =>
    git.list([`--work-tree=${git.folder}`, "ls-files", "-z", ...flags]);
  const [tree, staged, untracked, ignored] = await Promise.all([
    commit && git.ask(["ls-tree", "-r", "-z", "--full-tree", commit]),
    list("--stage"),
    list("--others", "--exclude-standard"),
    // An ignored folder is one entry, or node_modules would bring every package's instructions.
    ignoredPaths(git),
  ]);
  const submodules = new Map<string, string>();
  for (const [path, { mode, id }] of parseEntries(tree ?? "")) {
    if (mode === SUBMODULE_MODE) submodules.set(path, id);
    else before.set(prefix + path, { mode, id });
  }
  const pathOf = (line: string) => line.slice(line.indexOf("\t") + 1);
  for (const path of [...staged.map(pathOf), ...untracked, ...ignored]) paths.push(prefix + path);

  const nested = [
    ...staged.filter((line) => line.startsWith(SUBMODULE_MODE)).map(pathOf),
    ...untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1)),
  ];
  for (const path of new Set(nested)) {
    const inner = await innerRepository(git, path);
    if (!inner) continue;
    await readRepository(inner, submodules.get(path), { ...into, prefix: `${prefix}${path}/` });
  }
}
