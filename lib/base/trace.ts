import { dirname, join } from "node:path";
import { isWithinAny, realPath } from "./paths.ts";

const MAX_LINKS = 40;
/** Links here lead somewhere else for each process that follows them. */
const PER_PROCESS = ["/proc", "/dev", "/.vol"];

export interface Traced {
  /** Where the path leads, or where a write to it would create a file. */
  real: string;
  /** Every folder and link passed on the way. */
  trail: string[];
}

/** Follows an absolute path as the kernel would, dangling links included. Null if it cannot. */
export function trace(path: string): Traced | null {
  const names = path.split("/");
  const trail: string[] = [];
  let real = "/";
  for (let links = 0; names.length > 0;) {
    const name = names.shift()!;
    const next = name === ".." ? dirname(real) : join(real, name);
    if (isWithinAny(next, PER_PROCESS)) return null;
    trail.push(next);
    const target = linkTarget(next);
    if (target === null) {
      // The real path has the letter case that the disk has.
      real = realPath(next) ?? next;
      trail.push(real);
      continue;
    }
    if (++links > MAX_LINKS) return null;
    names.unshift(...target.split("/"));
    if (target.startsWith("/")) real = "/";
  }
  return { real, trail };
}

function linkTarget(path: string): string | null {
  try {
    return Deno.readLinkSync(path);
  } catch {
    return null;
  }
}
