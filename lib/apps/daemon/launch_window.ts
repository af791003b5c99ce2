import { existsSync } from "node:fs";
import type { Duplex } from "node:stream";
import { refusal } from "../../core/refusals.ts";
import { type Environment, system } from "../../os/platform/system.ts";
import { pondEnvironment } from "../../os/process/environment.ts";
import { spawnWithSocket } from "../../os/process/spawn_with_socket.ts";

export interface WindowLaunch {
  bin: string;
  pondHome: string;
  /** The daemon's own. A caller's display is never used: it could be one that an agent drives. */
  env: Environment;
}

/** Starts pond-app with a socket that no other process can open, which makes it the owner. */
export function launchWindow({ bin, pondHome, env }: WindowLaunch): Duplex {
  if (!system.hasDisplay(env)) throw refusal("no-display");
  const program = `${bin}/pond-app`;
  // macOS finds Pond.app from the path that its executable was started by, and `bin` is a link.
  const socket = existsSync(program) &&
    spawnWithSocket(Deno.realPathSync(program), {
      env: pondEnvironment(env, pondHome),
      keepsErrors: true,
    });
  if (!socket) throw refusal("window-failed");
  return socket;
}
