import { join } from "node:path";
import { isWithin, realPath } from "../../../base/paths.ts";
import type { SteeringFiles } from "./files.ts";

const MAX_ENTRIES = 2_000_000;

/**
 * The steering files below `root`, whatever git ignores or takes for another repository. A link is
 * followed if it leads out to somewhere in `beside`. `unread` are the folders that may hold more.
 */
export async function steeringEverywhere(
  root: string,
  { steering, beside }: { steering: SteeringFiles; beside: string },
): Promise<{ paths: string[]; unread: string[] }> {
  const [paths, unread]: string[][] = [[], []];
  const [top, other] = [root, beside].map((path) => realPath(path) ?? path);
  const followed = new Set<string>();
  const leadsBeside = (path: string): boolean => {
    const real = realPath(join(root, path));
    if (!real || isWithin(real, top) || !isWithin(real, other) || followed.has(real)) return false;
    followed.add(real);
    return Deno.statSync(real).isDirectory;
  };
  let room = MAX_ENTRIES;
  const folders = ["."];
  for (const folder of folders) {
    try {
      for await (const { name, isDirectory, isSymlink } of Deno.readDir(join(root, folder))) {
        if (--room < 0) return { paths, unread: [...unread, folder] };
        const path = join(folder, name);
        if (steering.part(path)) paths.push(path);
        else if (isDirectory || (isSymlink && leadsBeside(path))) folders.push(path);
      }
    } catch {
      unread.push(folder);
    }
  }
  return { paths, unread };
}
