/** What an archive may leave out because it can be made again. When in doubt, a file stays. */
import { basename, dirname } from "node:path";
import { lstat } from "../../base/files.ts";
import { blobId } from "../../core/git/blobs.ts";
import type { Git } from "../../core/git/git.ts";
import { InnerPath } from "../../base/text/checked.ts";
import type { Manifest } from "./layout.ts";

const MAX_DROPPED_BYTES = 16 * 1024 * 1024;
/** How a folder declares itself a cache, as Cargo's and pytest's do: bford.info/cachedir. */
const CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55";
const INSTALLED = new Set(["node_modules", ".venv", "venv"]);
/** What tools write at the top of those folders as they run. */
const CACHES = new Set([".cache", ".vite", ".vite-temp", ".tmp"]);

interface Droppable {
  manifest: Pick<Manifest, "dropped" | "needsSetup">;
  /** For each dropped file, when it last changed. */
  stamps: Map<string, string>;
  folders: string[];
}

function stampOf(info: Deno.FileInfo | null): string {
  return `${info?.ino} ${info?.size} ${info?.mtime?.getTime()} ${info?.ctime?.getTime()}`;
}

/** `setupAt` is when a setup command that is still set last succeeded here. */
export async function findDroppable(
  git: Git,
  { ignored, setupAt }: { ignored: string[]; setupAt: number | null },
): Promise<Droppable> {
  const found: Droppable = {
    manifest: { dropped: [], needsSetup: false },
    stamps: new Map(),
    folders: [],
  };
  const isReal = new Map<string, boolean>();
  for (const line of await git.list(["ls-files", "-z", "--stage"])) {
    const [, id, path] = line.match(/^100\d+ (\w+) 0\t(.*)$/s) ?? [];
    if (!InnerPath.safeParse(path).success) continue;
    const file = `${git.folder}/${path}`;
    const info = await lstat(file);
    // An empty entry may only be marked to be added, with no object behind it.
    if (!info?.isFile || info.size === 0 || info.size > MAX_DROPPED_BYTES || info.nlink !== 1) {
      continue;
    }
    const folder = dirname(file);
    if (!isReal.has(folder)) isReal.set(folder, await Deno.realPath(folder) === folder);
    const bytes = isReal.get(folder) && await Deno.readFile(file).catch(() => null);
    if (!bytes || blobId(bytes, id.length) !== id) continue;
    found.manifest.dropped.push({
      path,
      id,
      size: info.size,
      mode: info.mode! & 0o777,
      mtime: info.mtime!.getTime(),
    });
    found.stamps.set(path, stampOf(info));
  }

  for (const path of ignored.filter((path) => path.endsWith("/"))) {
    const folder = `${git.folder}/${path}`;
    if (INSTALLED.has(basename(path))) {
      if (setupAt === null || await hasChangedSince(folder, setupAt)) continue;
      found.manifest.needsSetup = true;
    } else if (!await isTaggedCache(folder)) continue;
    found.folders.push(path.slice(0, -1));
  }
  return found;
}

/** A file that a program outside Pond has changed meanwhile stays, and `unpack` leaves it be. */
export async function dropFiles(root: string, { stamps, folders }: Droppable): Promise<void> {
  for (const [path, stamp] of stamps) {
    if (stampOf(await lstat(`${root}/${path}`)) === stamp) {
      await Deno.remove(`${root}/${path}`).catch(() => {});
    }
  }
  for (const path of folders) {
    await Deno.remove(`${root}/${path}`, { recursive: true }).catch(() => {});
  }
}

async function isTaggedCache(folder: string): Promise<boolean> {
  const info = await lstat(`${folder}/CACHEDIR.TAG`);
  if (!info?.isFile || info.size > 4096) return false;
  return (await Deno.readTextFile(`${folder}/CACHEDIR.TAG`).catch(() => "")).startsWith(CACHE_TAG);
}

/** A package that was patched, added or renamed by hand is not one that setup would make again. */
async function hasChangedSince(root: string, time: number): Promise<boolean> {
  const isNewer = async (path: string) => {
    // Deno gives the time of a change of name or mode only in whole seconds.
    const { mtime, ctime } = await Deno.lstat(path);
    return Math.max(mtime!.getTime(), ctime!.getTime()) > time;
  };
  const folders = [root];
  try {
    for (const folder of folders) {
      const all = await Array.fromAsync(Deno.readDir(folder));
      const entries = all.filter(({ name }) =>
        name !== "__pycache__" && !(folder === root && CACHES.has(name))
      );
      // Making a cache changes the time of the folder that it is in.
      const checked = entries.length === all.length ? [folder] : [];
      for (const { name, isDirectory } of entries) {
        (isDirectory ? folders : checked).push(`${folder}/${name}`);
      }
      if ((await Promise.all(checked.map(isNewer))).includes(true)) return true;
    }
    return false;
  } catch {
    return true;
  }
}
