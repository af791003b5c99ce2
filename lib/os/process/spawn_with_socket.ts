import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { kernel } from "../platform/kernel.ts";
import type { Environment } from "../platform/system.ts";
import { ownChild } from "./children.ts";
import { DESCRIPTOR } from "./inherited_socket.ts";

interface Launch {
  args?: string[];
  env: Environment;
  graceMs?: number;
  isSigned?(pid: number): boolean;
}

/**
 * Null if it did not start, or is not signed as this process is. Closing the socket kills the child
 * after `graceMs`, and the child's end closes the socket.
 */
export function spawnWithSocket(
  program: string,
  { args = [], env, graceMs = 0, isSigned = kernel.isSignedLikeUs }: Launch,
): Duplex | null {
  const child = spawn(program, args, {
    cwd: "/",
    env,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  child.on("error", () => {});
  if (child.pid === undefined) return null;
  const socket = child.stdio[DESCRIPTOR] as Duplex;
  const exited = new Promise((resolve) => child.on("exit", resolve));
  ownChild(child.pid, exited);
  // Its own children may hold the socket open.
  exited.then(() => socket.destroy());
  socket.on("close", () => {
    const timer = setTimeout(() => child.kill("SIGKILL"), graceMs);
    exited.then(() => clearTimeout(timer));
  });
  if (isSigned(child.pid)) return socket;
  child.kill("SIGKILL");
  return null;
}
