import { LIBRARY } from "../install/layout.ts";
import { isSameFile, withoutVersion } from "../install/root.ts";
import { kernel } from "./kernel.ts";
import { programs } from "./programs.ts";
import { system } from "./system.ts";

/** Whether the process runs that executable of the install at `root`, compiled or as a bundle. */
export function runsOwnProgram(pid: number, root: string, name: string): boolean {
  // A process that an earlier version started goes on running after an upgrade.
  const isSame = (path: string | null, own: string) =>
    path !== null && isSameFile(withoutVersion(path), withoutVersion(`${root}/${own}`));
  const executable = programs.executable(pid);
  if (isSame(executable, `bin/${name}`)) return kernel.isSignedLikeUs(pid);
  const [, verb, ...rest] = programs.arguments(pid);
  const script = rest.find((word) => !word.startsWith("-"));
  return isSame(executable, `${LIBRARY}/deno`) && verb === "run" && script !== undefined &&
    isSame(programs.resolve(pid, script), `${LIBRARY}/${name}.js`) && kernel.isSignedLikeUs(pid);
}

/**
 * Whether the process that listens on ptyd.sock is this install's daemon. On Linux the daemon hides
 * its executable, as an impostor could, and one would gain nothing that X11 does not give it.
 */
export function isOwnDaemon(pid: number, root: string): boolean {
  return system.name === "linux" || runsOwnProgram(pid, root, "pond-ptyd");
}
