/**
 * Saves a folder with its modes and links, to make copies from. Where the disk has copy-on-write
 * clones, all are clones. Elsewhere it is saved as one archive, which takes far less time
 * than making each file. No copy has a hard link to another.
 */
import { discard, lstat } from "../../base/files.ts";
import { system } from "../platform/system.ts";

/**
 * `to` must not exist. `meanwhile` may hold up this thread, and stops the saving by giving null.
 * Resolves with what it gave, or with null if nothing was saved.
 */
export async function saveTree<Found>(
  from: string,
  to: string,
  meanwhile: () => Found | null,
): Promise<Found | null> {
  const archive = ["tar", "-cf", to, "-C", from, "."];
  const first = await canClone(to) ? copy(from, to, system.cloneFlags) : archive;
  const unwanted = new AbortController();
  const saving = firstThatWorks([first, copy(from, to)], to, unwanted.signal);
  const found = meanwhile();
  if (found === null) unwanted.abort();
  return await saving ? found : null;
}

/** `to` must not exist. False if it failed. */
export async function restoreTree(saved: string, to: string): Promise<boolean> {
  if (!(await lstat(saved))?.isFile) {
    const flags = await canClone(to) ? system.cloneFlags : [];
    return firstThatWorks([copy(saved, to, flags), copy(saved, to)], to);
  }
  return await Deno.mkdir(to).then(() => true, () => false) &&
    firstThatWorks([["tar", "-xpmof", saved, "-C", to]], to);
}

function copy(from: string, to: string, flags: string[] = []): string[] {
  return ["cp", "-RPp", ...flags, from, to];
}

async function canClone(beside: string): Promise<boolean> {
  const probe = `${beside}-probe`;
  const does = await Deno.writeTextFile(probe, "x").then(
    () => succeeds(copy(probe, `${probe}-too`, system.cloneFlags)),
    () => false,
  );
  await Promise.all([probe, `${probe}-too`].map(discard));
  return does;
}

async function firstThatWorks(
  ways: string[][],
  to: string,
  signal?: AbortSignal,
): Promise<boolean> {
  for (const way of ways) {
    if (!signal?.aborted && await succeeds(way, signal) && !signal?.aborted) return true;
    await discard(to);
  }
  return false;
}

function succeeds([program, ...args]: string[], signal?: AbortSignal): Promise<boolean> {
  const options = { args, env: { PATH: "/usr/bin:/bin" }, clearEnv: true, signal };
  return Promise.try(() => new Deno.Command(program, { ...options, stderr: "null" }).output())
    .then(({ success }) => success, () => false);
}
