import { existsSync } from "node:fs";
import { isWithin } from "../../base/paths.ts";
import type { Environment } from "../platform/system.ts";

/**
 * Points what has changed since `before` at the folder `to` in place of `from`, wherever `to` has
 * the same file. PATH gets both if it has not, since a setup command may yet make it.
 */
export function movedEnvironment(
  env: Environment,
  { before, from, to }: { before: Environment; from: string; to: string },
): Environment {
  const move = (name: string, path: string) => {
    if (!isWithin(path, from) || isWithin(path, to)) return [path];
    const moved = to + path.slice(from.length);
    return existsSync(moved) ? [moved] : name === "PATH" ? [moved, path] : [path];
  };
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      value === before[name]
        ? value
        : value.split(":").flatMap((path) => move(name, path)).join(":"),
    ]),
  );
}
