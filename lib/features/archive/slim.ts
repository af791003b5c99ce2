/** What an archive may leave out because it can be made again. When in doubt, a file stays. */
import { basename, dirname } from "node:path";
import { lstat } from "../../base/files.ts";
import { blobId } from "../../core/git/blobs.ts";
import type { Git } from "../../core/git/git.ts";
import { InnerPath } from "../../base/text/checked.ts";
import type { Archive, Manifest } from "./layout.ts";
import { madeBySetup } from "./setup_listing.ts";
import { removeTree } from "./trees.ts";

const MAX_DROPPED_BYTES = 16 * 1024 * 1024;
/** How a folder declares itself a cache, as Cargo's and pytest's do: bford.info/cachedir. */
const CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55";
const INSTALLED = new Set(["node_modules", ".venv", "venv"]);

interface Droppable {
  manifest: Pick<Manifest, "dropped" | "needsSetup">;
  /** For each dropped file, when it last changed. */
  stamps: Map<string, string>;
  folders: string[];
}

function stampOf(info: Deno.FileInfo | null): string {
  return `${info?.ino} ${info?.size} ${info?.mtime?.getTime()} ${info?.ctime?.getTime()}`;
}

/** `command` is the project's setup command. */
export async function findDroppable(
  git: Git,
  { ignored, command }: { ignored: string[]; command: string | null },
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
    if (info.mode! & 0o7000 || info.uid !== Deno.uid()) continue;
    const folder = dirname(file);
    if (!isReal.has(folder)) isReal.set(folder, await Deno.realPath(folder) === folder);
    if (!isReal.get(folder) || !await isBlob(file, id)) continue;
    found.manifest.dropped.push({
      path,
      id,
      size: info.size,
      mode: info.mode! & 0o777,
      mtime: info.mtime!.getTime(),
    });
    found.stamps.set(path, stampOf(info));
  }

  // Setup may also make what is different each time, such as a key or a database.
  const packages: string[] = [];
  for (const path of ignored.filter((path) => path.endsWith("/"))) {
    if (INSTALLED.has(basename(path)) || await isTaggedCache(`${git.folder}/${path}`)) {
      packages.push(path);
    }
  }
  const { own: record } = await git.folders();
  found.folders = [...await madeBySetup(packages, { root: git.folder, record, command })];
  found.manifest.needsSetup = found.folders.length > 0;
  return found;
}

/** A file that a program outside Pond has changed meanwhile stays, and `unpack` leaves it be. */
export async function dropFiles(
  archive: Archive,
  { manifest, stamps, folders }: Droppable,
): Promise<void> {
  for (const { path, id } of manifest.dropped) {
    const file = `${archive.files}/${path}`;
    const isSame = stampOf(await lstat(file)) === stamps.get(path) || await isBlob(file, id);
    if (isSame) await Deno.remove(file).catch(() => {});
  }
  for (const path of folders) {
    // In one step, since setup may take half a folder for a finished one.
    await Deno.rename(`${archive.files}/${path.slice(0, -1)}`, archive.spare).catch(() => {});
    await removeTree(archive.spare).catch(() => {});
  }
}

async function isBlob(file: string, id: string): Promise<boolean> {
  const bytes = (await lstat(file))?.isFile && await Deno.readFile(file).catch(() => null);
  return Boolean(bytes && blobId(bytes, id.length) === id);
}

async function isTaggedCache(folder: string): Promise<boolean> {
  const info = await lstat(`${folder}/CACHEDIR.TAG`);
  if (!info?.isFile || info.size > 4096) return false;
  return (await Deno.readTextFile(`${folder}/CACHEDIR.TAG`).catch(() => "")).startsWith(CACHE_TAG);
}
