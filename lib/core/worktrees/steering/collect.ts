import { dirname, join, relative } from "node:path";
import { lstat } from "../../../base/files.ts";
import type { SteeringFiles } from "./files.ts";
import { references } from "./references.ts";

const MAX_FILES = 20_000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;
const MAX_LINK_HOPS = 40;

/** "unchecked" is too large, unreadable, or no ordinary file, and always counts as changed. */
export type Content = { kind: "file" | "link"; bytes: Uint8Array } | { kind: "unchecked" };

/**
 * Reads the sensitive ones among `paths` from the disk, with all that they lead to inside `root`:
 * a folder's files, each link on the way to a link's target, and the files that they name.
 */
export async function collect(
  root: string,
  paths: string[],
  steering: SteeringFiles,
): Promise<Map<string, Content>> {
  const found = new Map<string, Content>();
  const top = (await Array.fromAsync(Deno.readDir(root))).map(({ name }) => name);
  // Whole folders are read from the disk, since git does not list everything in one.
  const pending = new Set([...top, ...paths].flatMap((path) => steering.part(path) ?? []));
  const stat = (path: string) => lstat(join(root, path));
  let budget = MAX_TOTAL_BYTES;

  async function readLink(path: string): Promise<string> {
    const target = await Deno.readLink(join(root, path));
    found.set(path, { kind: "link", bytes: new TextEncoder().encode(target) });
    return target;
  }

  /** Follows `target` from `folder`, noting each link. Null if it ends outside the root. */
  async function resolve(folder: string, target: string): Promise<string | null> {
    let at = join(root, folder);
    const steps = target.split("/");
    if (target.startsWith("/")) at = "/";
    for (let hops = 0; steps.length > 0 && hops < MAX_LINK_HOPS;) {
      const next = join(at, steps.shift()!);
      if (next.startsWith(`${root}/`) && (await stat(relative(root, next)))?.isSymlink) {
        const link = await readLink(relative(root, next));
        steps.unshift(...link.split("/"));
        if (link.startsWith("/")) at = "/";
        hops++;
      } else at = next;
    }
    return steps.length === 0 && `${at}/`.startsWith(`${root}/`) ? relative(root, at) : null;
  }

  async function visit(path: string, info: Deno.FileInfo): Promise<void> {
    if (info.isSymlink) {
      const target = await resolve(dirname(path), await readLink(path));
      if (target !== null) pending.add(target);
    } else if (info.isDirectory) {
      for await (const { name } of Deno.readDir(join(root, path))) {
        if (name !== ".git") pending.add(join(path, name));
      }
    } else if (info.isFile && info.size <= Math.min(MAX_FILE_BYTES, budget)) {
      const bytes = await Deno.readFile(join(root, path));
      budget -= bytes.length;
      found.set(path, { kind: "file", bytes });
      const from = /\.json$/i.test(path) ? "" : dirname(path);
      for (const word of references(path, new TextDecoder().decode(bytes))) {
        const named = await resolve(from, word);
        if (named && (await stat(named))?.isFile) pending.add(named);
      }
    } else found.set(path, { kind: "unchecked" });
  }

  let count = 0;
  for (const path of pending) {
    if (++count > MAX_FILES) return found.set(path, { kind: "unchecked" });
    const info = await stat(path);
    if (info) await visit(path, info).catch(() => found.set(path, { kind: "unchecked" }));
    // Git listed it, but under a name that is not UTF-8 and so cannot be opened from here.
    else if (path.includes("\ufffd")) found.set(path, { kind: "unchecked" });
  }
  return found;
}
