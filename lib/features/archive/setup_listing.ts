/** What the setup command made in a worktree. Git's record holds it, so it goes into an archive. */
import { createHash } from "node:crypto";
import * as z from "zod";
import { lstat, smallJson, writeDurably } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { fingerprint } from "./fingerprint.ts";
import type { ArchiveHost } from "./host.ts";
import { markUnchanged } from "./unchanged.ts";

const FILE = "pond-setup.json";
const MAX_LISTED = 2000;

const Stored = z.object({
  /** Another command may not make the same things. */
  command: z.string(),
  /** Each path with its fingerprint. */
  made: z.array(z.tuple([z.string(), z.string()])),
});

/** The listings that are still being finished, by git's record. */
const unfinished = new Map<string, Promise<unknown>>();

/** Those of `paths` in `root` that `command` made, and that nothing has changed since. */
export async function madeBySetup(
  paths: string[],
  { root, record, command, signal }: {
    root: string;
    record: string;
    command: string | null;
    signal?: AbortSignal;
  },
): Promise<Set<string>> {
  await unfinished.get(record);
  const stored = Stored.safeParse(smallJson(`${record}/${FILE}`)).data;
  const made = new Map(command && stored?.command === digestOf(command) ? stored.made : []);
  const unchanged = new Set<string>();
  for (const path of paths.filter((path) => made.has(path))) {
    if (await fingerprint(`${root}/${path}`, signal) === made.get(path)) unchanged.add(path);
  }
  return unchanged;
}

/**
 * Call it before the command runs, and its result once that has succeeded. What was there already
 * is never the command's, since it may have left someone's changes in place.
 */
export async function watchSetup(
  { home, projects, tabs }: ArchiveHost,
  agent: Agent,
  { command, signal }: { command: string; signal: AbortSignal },
): Promise<() => Promise<void>> {
  const git = await projects.worktreeOf(agent);
  const { own: record } = await git.folders();
  const before = await outsideGit(git);
  const remade = await madeBySetup(before, { root: git.folder, record, command, signal });
  const others = new Set(before).difference(remade);
  const aboveOthers = new Set([...others].flatMap(foldersOf));
  const hadShell = tabs.of(agent.id, "shell").length > 0;

  return async () => {
    // Nothing tells what the command made from what the owner made meanwhile.
    if (hadShell || tabs.of(agent.id, "shell").length > 0) return;
    const paths = (await outsideGit(git)).filter((path) =>
      !aboveOthers.has(path) && ![path, ...foldersOf(path)].some((place) => others.has(place))
    );
    const made: [string, string][] = [];
    const later: (() => Promise<void>)[] = [];
    for (const path of paths.slice(0, MAX_LISTED)) {
      const place = `${git.folder}/${path}`;
      // npm's packages take seconds to read. Other installers' are hard links, whose times of
      // change move whenever another worktree gets the same file.
      const isUnchanged = await lstat(`${place}.package-lock.json`) &&
        await markUnchanged(place, home.scratch);
      const list = async () => {
        const print = await fingerprint(place, signal);
        if ((!isUnchanged || await isUnchanged()) && print) made.push([path, print]);
      };
      if (isUnchanged) later.push(list);
      else await list();
    }
    const save = () => {
      const text = JSON.stringify({ command: digestOf(command), made });
      return writeDurably(`${record}/${FILE}`, new TextEncoder().encode(text));
    };
    await save();
    if (later.length === 0) return;
    const finishing = (async () => {
      for (const list of later) await list();
      await save();
    })();
    unfinished.set(record, finishing.catch(() => {}).then(() => unfinished.delete(record)));
  };
}

/** Git lists a folder that holds only ignored things, and then those things too. */
export function innermost(ignored: string[]): string[] {
  const above = new Set(ignored.flatMap(foldersOf));
  return ignored.filter((path) => !above.has(path));
}

/** Folders first, since they take the room. */
async function outsideGit(git: Git): Promise<string[]> {
  const ignored = innermost(await ignoredPaths(git));
  const untracked = await git.list(["ls-files", "-z", "--others", "--exclude-standard"]);
  return [...ignored, ...untracked].sort((a, b) =>
    Number(b.endsWith("/")) - Number(a.endsWith("/"))
  );
}

/** "a/" and "a/b/" for "a/b/c" or "a/b/c/". */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index + 1));
}

function digestOf(command: string): string {
  return createHash("sha256").update(command).digest("hex");
}
