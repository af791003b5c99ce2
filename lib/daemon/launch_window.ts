import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { kernel } from "../platform/kernel.ts";
import { type Environment, system } from "../platform/system.ts";
import { ownChild } from "../process/children.ts";
import { pondEnvironment } from "../process/environment.ts";
import { Refusal } from "../refusals.ts";

export interface WindowLaunch {
  bin: string;
  pondHome: string;
  /** The daemon's own. A caller's display is never used: it could be one that an agent drives. */
  env: Environment;
}

/** Starts pond-app with a socket that no other process can open, which makes it the owner. */
export function launchWindow({ bin, pondHome, env }: WindowLaunch): Duplex {
  if (!system.hasDisplay(env)) throw new Refusal("no-display");
  const child = spawn(`${bin}/pond-app`, [], {
    cwd: "/",
    env: pondEnvironment(env, pondHome),
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  child.on("error", () => {});
  if (child.pid === undefined) throw new Refusal("window-failed");
  const socket = child.stdio[3] as Duplex;
  const exited = new Promise((resolve) => child.on("exit", resolve));
  ownChild(child.pid, exited);
  // The webview's own children may hold the socket open.
  exited.then(() => socket.destroy());
  socket.on("close", () => child.kill("SIGKILL"));
  if (!kernel.isSignedLikeUs(child.pid)) {
    socket.destroy();
    throw new Refusal("window-failed");
  }
  return socket;
}
