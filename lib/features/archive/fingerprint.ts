/** Compares files and folders by what they hold. Times are no evidence, so none is read. */
import { createHash } from "node:crypto";
import { lstat } from "../../base/files.ts";

const MAX_ENTRIES = 500_000;
const MAX_BYTES = 4 * 1024 ** 3;
const WHOLE_READ_BYTES = 1024 * 1024;
const READS_AT_ONCE = 16;
/** What tools write at the top of `node_modules` as they run. */
const NODE_CACHES = /(^|\/)node_modules\/+(\.cache|\.vite|\.vite-temp|\.tmp)$/;

/**
 * A digest of every name, mode, link and byte at `path`, but for the caches that running Node or
 * Python leaves. Null if something cannot be read, is a special file, or is past the limits.
 */
export async function fingerprint(path: string, signal?: AbortSignal): Promise<string | null> {
  const root = path.replace(/\/$/, "");
  const digest = createHash("sha256");
  const names = [""];
  let bytes = 0;

  async function read(name: string): Promise<{ line: unknown[]; inside: string[] }> {
    const file = root + name;
    const { isFile, isDirectory, isSymlink, mode, size } = await Deno.lstat(file);
    if (isSymlink) return { line: [name, await Deno.readLink(file)], inside: [] };
    if (isDirectory) {
      const inside = (await Array.fromAsync(Deno.readDir(file)))
        .filter((entry) =>
          entry.name !== "__pycache__" && !NODE_CACHES.test(`${file}/${entry.name}`)
        )
        .map((entry) => `${name}/${entry.name}`).sort();
      return { line: [name], inside };
    }
    if (!isFile || (bytes += size) > MAX_BYTES) throw new RangeError();
    return { line: [name, mode, await contentOf(file, size)], inside: [] };
  }

  try {
    for (let done = 0; done < names.length;) {
      if (signal?.aborted || names.length > MAX_ENTRIES) return null;
      const batch = names.slice(done, done + READS_AT_ONCE);
      done += batch.length;
      for (const { line, inside } of await Promise.all(batch.map(read))) {
        digest.update(JSON.stringify(line));
        for (const name of inside) names.push(name);
      }
    }
    return digest.digest("hex");
  } catch {
    return null;
  }
}

/** Whether `original` has every file that is at `path`, byte for byte. */
export async function isCopyOf(path: string, original: string): Promise<boolean> {
  try {
    const ours = await Deno.lstat(path);
    if (ours.isSymlink) {
      const link = await Deno.readLink(path);
      return link === await Deno.readLink(original).catch(() => null) ||
        await Deno.realPath(path) === await Deno.realPath(original);
    }
    // A link to the copy does not outlast it.
    if (await Deno.realPath(original) === await Deno.realPath(path)) return false;
    if (ours.isDirectory) {
      for await (const { name } of Deno.readDir(path)) {
        if (!await isCopyOf(`${path}/${name}`, `${original}/${name}`)) return false;
      }
      return true;
    }
    const theirs = await lstat(await Deno.realPath(original));
    return ours.isFile && theirs?.isFile === true && ours.size === theirs.size &&
      await contentOf(path, ours.size) === await contentOf(original, ours.size);
  } catch {
    return false;
  }
}

async function contentOf(file: string, size: number): Promise<string> {
  const digest = createHash("sha256");
  if (size <= WHOLE_READ_BYTES) digest.update(await Deno.readFile(file));
  else for await (const chunk of (await Deno.open(file)).readable) digest.update(chunk);
  return digest.digest("hex");
}
