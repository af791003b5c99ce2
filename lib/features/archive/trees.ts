/** Whole folders. The system's own programs do the work, since Deno cannot name every file. */
import { resolve } from "node:path";
import { lstat, smallText } from "../../base/files.ts";
import { isWithinAny, realPath } from "../../base/paths.ts";
import { troubleIn } from "../../base/trouble.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { type Ran, run } from "../../os/process/run.ts";
import { refusal } from "./refusals.ts";

const LIMITS = { cwd: "/", env: {}, timeoutMs: 2 * 60 * 60_000, maxBytes: 64 * 1024 * 1024 };
const SPECIAL = ["!", "-type", "d", "!", "-type", "f", "!", "-type", "l"];

function find(folder: string, ...tests: string[]): Promise<Ran> {
  return run("/usr/bin/find", { ...LIMITS, args: [folder, ...tests] });
}

/** False if the two are on different file systems, or `from` is a mount. */
export async function renamed(from: string, to: string): Promise<boolean> {
  try {
    await Deno.rename(from, to);
    return true;
  } catch (error) {
    if (["EXDEV", "EBUSY"].includes((error as { code?: string }).code ?? "")) return false;
    throw error;
  }
}

/**
 * Makes `to` anew with the same names, bytes, modes, links and times, or throws and leaves none.
 * Sockets, pipes and devices hold nothing, and are skipped. The copy bears the mark of
 * `agent`, so that the next daemon can end one that outlives this one.
 */
export async function copyTree(from: string, to: string, agent: string): Promise<void> {
  await removeTree(to);
  const { end, stderr } = await run("/bin/cp", {
    ...LIMITS,
    env: { [AGENT_MARK]: agent },
    args: ["-a", from, to],
  });
  if (end === 0) await find(to, ...SPECIAL, "-delete");
  // A file system that ignores letter case merges two files without a word.
  if (end === 0 && await countEntries(from) === await countEntries(to)) return;
  await removeTree(to);
  throw troubleIn(stderr) ?? refusal("archive-uncopied");
}

/** Returns once the disk has what was copied to `folder`. */
export async function flushTree(folder: string): Promise<void> {
  await run("/bin/sync", { ...LIMITS, args: ["-f", folder] });
}

async function countEntries(folder: string): Promise<number> {
  const { end, stdout } = await find(folder, "!", "(", ...SPECIAL, ")", "-print0");
  return end === 0 ? stdout.reduce((count, byte) => count + Number(byte === 0), 0) : NaN;
}

/** Also one with read-only folders, such as Go's modules. It follows no link. */
export async function removeTree(path: string): Promise<void> {
  if (!await lstat(path)) return;
  await Deno.remove(path, { recursive: true }).catch(async () => {
    await find(path, "-type", "d", "!", "-perm", "-700", "-exec", "/bin/chmod", "u+rwx", "{}", ";");
    await Deno.remove(path, { recursive: true });
  });
}

/**
 * Whether a linked worktree is inside `tree` while its index is somewhere else, from where git
 * would prune it. `record` is git's record of `tree` itself, which an archive keeps too.
 */
export async function holdsWorktree(tree: string, record: string): Promise<boolean> {
  const { end, stdout } = await find(
    tree,
    "-mindepth",
    "2",
    "-name",
    ".git",
    "-type",
    "f",
    "-print0",
  );
  // It ends with 1 after a folder that only another user can read, such as a container's.
  if (end !== 0 && end !== 1) throw refusal("archive-unmovable");
  return stdout.toString().split("\0").filter(Boolean).some((file) => {
    const text = smallText(file);
    if (text === null) return true;
    const pointer = text.match(/^gitdir: ([^]*?)\r?\n?$/)?.[1];
    const theirs = pointer && realPath(resolve(file, "..", pointer));
    return theirs && !isWithinAny(theirs, [tree, record]) && smallText(`${theirs}/gitdir`) !== null;
  });
}
