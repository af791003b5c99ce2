/** The files in a worktree that matter before its sandbox is made. */
import { basename, join, relative, resolve } from "node:path";
import { isWithin, isWithinAny, outermost, realPath } from "../../base/paths.ts";
import { trace } from "../../base/trace.ts";
import type { Git } from "../../core/git/git.ts";
import type { Fixed } from "../../core/sandbox/policy.ts";
import { RESERVED, type SteeringFiles } from "../../core/worktrees/steering/files.ts";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { MAX_FIXED, MAX_LOCK_BYTES, MAX_LOCK_FILES } from "./limits.ts";
import { REGISTRY_FILES } from "./network/registries.ts";
import { refusal } from "./refusals.ts";

/** Paths are real. `git` works in the worktree. */
interface Place {
  worktree: string;
  /** Where the CLI starts. */
  folder: string;
  git: Git;
  steering: SteeringFiles;
}

/** The tracked files that have one of these names, or lie below one, in any letter case. */
function tracked(git: Git, names: string[]): Promise<string[]> {
  const patterns = names.map((name) =>
    name.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
  );
  return git.list(["ls-files", "-z", "-c", "-i", ...patterns.flatMap((one) => ["-x", one])]);
}

/** What a CLI or git would run or obey. Of a link, that is what it leads to in the worktree. */
export async function fixedIn({ worktree, folder, git, steering }: Place): Promise<Fixed[]> {
  const tops = [...new Set([worktree, folder])];
  const hooks = git.config.filter(({ key, value }) =>
    key === "core.hookspath" && !value.startsWith("~")
  )
    .map(({ value }) => resolve(worktree, value));
  const reserved = [...tops.flatMap((top) => RESERVED.map((name) => join(top, name))), ...hooks];
  const present = [
    ...(await tracked(git, steering.runNames)).flatMap((path) => steering.runPart(path) ?? []),
    // An instruction file may import any document, and those are the agent's to edit.
    ...steering.guardedPaths(worktree, []).filter((path) => !/\.(md|txt)$/i.test(path)),
    ...tops.flatMap((top) =>
      [...Deno.readDirSync(top)].filter(({ name }) => steering.runPart(name))
        .map(({ name }) => join(top, name))
    ),
  ].flatMap((path) => realPath(resolve(worktree, path)) ?? []);
  const missing = reserved.flatMap((path) => trace(path)?.real ?? []);
  const paths = outermost(
    [...present, ...missing].filter((path) => path !== worktree && isWithin(path, worktree)),
  );
  if (paths.length > MAX_FIXED) throw refusal("contain-too-many");
  return paths.map((path) => ({ path, isReserved: isWithinAny(path, missing) }));
}

/** Removes the empty folders that stood for missing files. Nothing else is touched. */
export function freeReserved(paths: string[]): void {
  for (const path of paths) {
    try {
      if (realPath(path) === path && Deno.statSync(path).isDirectory) Deno.removeSync(path);
    } catch {
      // It is not empty.
    }
  }
}

/** Their texts by path, from the top down. */
export async function lockFilesIn({ worktree, git }: Place): Promise<Map<string, string>> {
  const depth = (path: string) => relative(worktree, join(worktree, path)).split("/").length;
  const paths = (await tracked(git, REGISTRY_FILES)).sort((a, b) => depth(a) - depth(b))
    .filter((path) => REGISTRY_FILES.includes(basename(path)));
  return new Map(
    [...new Set([...REGISTRY_FILES, ...paths.slice(0, MAX_LOCK_FILES)])].flatMap((path) => {
      const bytes = readUnlinked(worktree, path, MAX_LOCK_BYTES);
      return bytes ? [[path, new TextDecoder().decode(bytes)] as const] : [];
    }),
  );
}
