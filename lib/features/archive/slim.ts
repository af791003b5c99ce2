/** What an archive may leave out because it can be made again. When in doubt, a file stays. */
import type { Buffer } from "node:buffer";
import { basename } from "node:path";
import { lstat } from "../../base/files.ts";
import type { Git } from "../../core/git/git.ts";
import { InnerPath } from "../../base/text/checked.ts";
import { BATCH_FILES } from "./dropped.ts";
import type { FileThreads } from "./file_threads.ts";
import type { Surveyed } from "./file_work.ts";
import type { Archive } from "./layout.ts";
import { madeBySetup } from "./setup_listing.ts";
import { removeTree } from "./trees.ts";

/** How a folder declares itself a cache, as Cargo's and pytest's do: bford.info/cachedir. */
const CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55";
const INSTALLED = new Set(["node_modules", ".venv", "venv"]);

export interface Droppable {
  /** Of tracked files, in all the batches. */
  count: number;
  batches: Surveyed[];
  folders: string[];
}

/** `command` is the project's setup command. */
export async function findDroppable(
  git: Git,
  { ignored, command, threads }: {
    ignored: string[];
    command: string | null;
    threads: FileThreads;
  },
): Promise<Droppable> {
  const found: Droppable = { count: 0, batches: [], folders: [] };
  await threads.each(
    inBatches(await git.bytes(["ls-files", "-z", "--stage"])),
    async (part, call) => {
      const entries = part.toString().split("\0").flatMap((line) => {
        const [, id, path] = line.match(/^100\d+ (\w+) 0\t(.*)$/s) ?? [];
        return InnerPath.safeParse(path).success ? { path, id } : [];
      });
      const batch = await call("survey", { root: git.folder, entries });
      found.count += batch.count;
      found.batches.push(batch);
    },
  );

  // Setup may also make what is different each time, such as a key or a database.
  const packages: string[] = [];
  for (const path of ignored.filter((path) => path.endsWith("/"))) {
    if (INSTALLED.has(basename(path)) || await isTaggedCache(`${git.folder}/${path}`)) {
      packages.push(path);
    }
  }
  const { own: record } = await git.folders();
  found.folders = [...await madeBySetup(packages, { root: git.folder, record, command })];
  return found;
}

/** Cuts a listing whose entries each end in NUL. */
function inBatches(listing: Buffer): { count: number; batches: Buffer[] } {
  const batches: Buffer[] = [];
  let count = 0;
  for (let from = 0, to = 0; to < listing.length;) {
    to = Uint8Array.prototype.indexOf.call(listing, 0, to) + 1 || listing.length;
    if (++count % BATCH_FILES !== 0 && to < listing.length) continue;
    batches.push(listing.subarray(from, to));
    from = to;
  }
  return { count, batches };
}

/** A file that a program outside Pond has changed meanwhile stays, and `unpack` leaves it be. */
export async function dropFiles(
  archive: Archive,
  { folders, ...files }: Droppable,
  { threads, scratch }: { threads: FileThreads; scratch: string },
): Promise<void> {
  await threads.each(files, (batch, call) => call("drop", { root: archive.files, ...batch }));
  for (const path of folders) {
    // In one step, since setup may take half a folder for a finished one.
    const moveTo = (place: string) =>
      Deno.rename(`${archive.files}/${path.slice(0, -1)}`, place).then(() => true, () => false);
    // Nobody waits for its removal, unless the archive is on another disk.
    const aside = `${scratch}/${crypto.randomUUID()}`;
    if (await moveTo(aside)) removeTree(aside).catch(() => {});
    else if (await moveTo(archive.spare)) await removeTree(archive.spare).catch(() => {});
  }
}

async function isTaggedCache(folder: string): Promise<boolean> {
  const info = await lstat(`${folder}/CACHEDIR.TAG`);
  if (!info?.isFile || info.size > 4096) return false;
  return (await Deno.readTextFile(`${folder}/CACHEDIR.TAG`).catch(() => "")).startsWith(CACHE_TAG);
}
