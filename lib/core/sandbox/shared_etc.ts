/**
 * Each mount costs a command half a millisecond, and over half of a policy's are in /etc. So a
 * room's namespaces hold those ready, at a place that no command is shown.
 */
import { dirname } from "node:path";
import { isWithin, isWithinAny, outermost, realPath } from "../../base/paths.ts";
import { sandboxSystem } from "../../os/platform/sandbox.ts";

interface Shown {
  read: string[];
  links: [path: string, target: string][];
}

export interface SharedEtc extends Shown {
  place: string;
}

export const isInEtc = (path: string): boolean => isWithin(path, "/etc");

export function sharedEtc(place: string): SharedEtc {
  const found = sandboxSystem.readable.filter(isInEtc).flatMap((path): [string, string][] => {
    const real = realPath(path);
    return real ? [[path, real]] : [];
  });
  const read = outermost(found.map(([, real]) => real).filter(isInEtc));
  return { place, read, links: found.filter(([path]) => !isWithinAny(path, read)) };
}

/** Copies its files there, and returns bubblewrap's options that add the rest. */
export function placeEtc({ place, read, links }: SharedEtc): string[] {
  const there = (path: string) => place + path.slice("/etc".length);
  const isCopied = (path: string) => {
    try {
      if (!Deno.statSync(path).isFile) return false;
      Deno.mkdirSync(dirname(there(path)), { recursive: true });
      Deno.copyFileSync(path, there(path));
      return true;
    } catch {
      return false;
    }
  };
  return [
    ...read.filter((path) => !isCopied(path)).flatMap((path) => ["--ro-bind", path, there(path)]),
    ...links.flatMap(([path, target]) => ["--symlink", target, there(path)]),
  ];
}

/** Whether it is just what the policy shows of /etc. */
export function isEtcOf(
  etc: SharedEtc,
  policy: Shown & { hidden: string[]; write: string[] },
): boolean {
  const shown = ({ read, links }: Shown) =>
    JSON.stringify([read.filter(isInEtc).sort(), links.filter(([path]) => isInEtc(path)).sort()]);
  return shown(etc) === shown(policy) && ![...policy.hidden, ...policy.write].some(isInEtc);
}
