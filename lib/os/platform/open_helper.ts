import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { HELPER_APP } from "../install/layout.ts";
import { isSameFile } from "../install/root.ts";
import { kernel } from "./kernel.ts";
import { runsOwnProgram } from "./own_program.ts";
import { programs } from "./programs.ts";
import { type Environment, system } from "./system.ts";

interface OpenedHelper {
  hasFailed(): boolean;
  /** Whether that process is the helper. */
  is(pid: number): boolean;
}

/**
 * Starts pond-computer. On macOS (not yet run there) that goes through LaunchServices, so that the
 * privacy grants are the helper's own, and the helper is known by its executable and signature.
 */
export function openHelper(
  { bin, log, env }: { bin: string; log: string; env: Environment },
  announce: (pid: number, exited: Promise<unknown>) => void,
): OpenedHelper {
  const root = dirname(bin);
  const app = `${root}/${HELPER_APP}`;
  const isMac = system.name === "darwin";
  const [program, ...args] = isMac
    ? ["/usr/bin/open", "-g", "-n", "--stderr", log, app]
    : [`${bin}/pond-computer`];
  const errors = openSync(log, "w", 0o600);
  const child = spawn(program, args, { cwd: "/", env, stdio: ["ignore", "ignore", errors] });
  closeSync(errors);
  let code: number | undefined;
  const exited = new Promise<number>((resolve) => {
    child.on("error", () => resolve(-1)).on("exit", (status) => resolve(status ?? -1));
  }).then((status) => code = status);
  if (child.pid !== undefined) announce(child.pid, exited);
  if (!isMac) {
    return {
      hasFailed: () => code !== undefined,
      is: (pid) => code === undefined && pid === child.pid,
    };
  }
  const compiled = `${app}/Contents/MacOS/pond-computer`;
  return {
    hasFailed: () => Boolean(code),
    is: (pid) =>
      isSameFile(programs.executable(pid) ?? "", compiled)
        ? kernel.isSignedLikeUs(pid)
        : runsOwnProgram(pid, root, "pond-computer"),
  };
}
