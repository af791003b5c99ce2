import type { Duplex } from "node:stream";
import { realPath } from "../../base/paths.ts";
import { refusal } from "../../core/refusals.ts";
import type { Frame } from "../../os/desktop/desktop.ts";
import { type Environment, system } from "../../os/platform/system.ts";
import { pondEnvironment } from "../../os/process/environment.ts";
import { spawnWithSocket } from "../../os/process/spawn_with_socket.ts";
import { NOTIFIER_FLAG } from "../../protocol/notifier.ts";

export interface WindowLaunch {
  bin: string;
  pondHome: string;
  /** The daemon's own. A caller's display is never used: it could be one that an agent drives. */
  env: Environment;
  /** The size that the window had last. */
  frame?: Frame | null;
}

/** For a notifier to take back what it shows. */
const NOTIFIER_GRACE_MS = 2000;

/** Starts pond-app with a socket that no other process can open, which makes it the owner. */
export function launchWindow(launch: WindowLaunch): Duplex {
  if (!system.hasDisplay(launch.env)) throw refusal("no-display");
  const socket = launchApp(launch, {
    args: launch.frame ? [JSON.stringify(launch.frame)] : [],
    keepsErrors: true,
  });
  if (!socket) throw refusal("window-failed");
  return socket;
}

/** Starts pond-app with no window and none of the owner's rights. Null if it cannot be. */
export function launchNotifier(launch: WindowLaunch): Duplex | null {
  if (!system.hasDisplay(launch.env)) return null;
  return launchApp(launch, { args: [NOTIFIER_FLAG], graceMs: NOTIFIER_GRACE_MS });
}

function launchApp(
  { bin, pondHome, env }: WindowLaunch,
  options: { args: string[]; graceMs?: number; keepsErrors?: boolean },
): Duplex | null {
  // macOS finds Pond.app from the path that its executable was started by, and `bin` is a link.
  const program = realPath(`${bin}/pond-app`);
  return program
    ? spawnWithSocket(program, { ...options, env: pondEnvironment(env, pondHome) })
    : null;
}
