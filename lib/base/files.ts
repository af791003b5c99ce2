import { join } from "node:path";

const MAX_SMALL_BYTES = 1024 * 1024;

export function lstat(path: string): Promise<Deno.FileInfo | null> {
  return Deno.lstat(path).catch(() => null);
}

/** Removes what is at `path`, as far as that can be done. */
export function discard(path: string): Promise<void> {
  return Deno.remove(path, { recursive: true }).catch(() => {});
}

/** Makes the folders above `path` in `root`. False if one is a file or a link, which could lead out. */
export async function makeParents(root: string, path: string): Promise<boolean> {
  let folder = root;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    const info = await lstat(folder);
    if (!info) await Deno.mkdir(folder, { recursive: true });
    else if (!info.isDirectory) return false;
  }
  return true;
}

/** Replaces a file whole, and returns once the disk has it. */
export async function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.new`;
  // Made anew, so that a link left in its place cannot redirect the write.
  await Deno.remove(draft).catch(() => {});
  try {
    await Deno.writeFile(draft, bytes, { createNew: true, mode: 0o600 });
    await flush(draft);
    await Deno.rename(draft, path);
  } catch (error) {
    await Deno.remove(draft).catch(() => {});
    throw error;
  }
  await flush(join(path, ".."));
}

async function flush(path: string): Promise<void> {
  using file = await Deno.open(path);
  await file.sync();
}

/** Moves a folder that is in the way, and may hold someone's work, to a new name beside it. */
export function setAside(path: string): Promise<void> {
  return Deno.rename(path, `${path}.leftover-${crypto.randomUUID().slice(0, 8)}`);
}

/** The text of a small regular file, or null. A pipe in its place cannot make this hang. */
export function smallText(path: string, maxBytes = MAX_SMALL_BYTES): string | null {
  try {
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= maxBytes ? Deno.readTextFileSync(path) : null;
  } catch {
    return null;
  }
}

/** Null unless it is a small regular file of JSON. */
export function smallJson(path: string): unknown {
  try {
    return JSON.parse(smallText(path) ?? "null");
  } catch {
    return null;
  }
}
