import { join } from "node:path";

export function lstat(path: string): Promise<Deno.FileInfo | null> {
  return Deno.lstat(path).catch(() => null);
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
  await Deno.writeFile(draft, bytes, { createNew: true, mode: 0o600 });
  await flush(draft);
  await Deno.rename(draft, path);
  await flush(join(path, ".."));
}

async function flush(path: string): Promise<void> {
  using file = await Deno.open(path);
  await file.sync();
}
