/** The socket between the daemon and a process that it starts, which no other process can open. */
import { spawn } from "node:child_process";
import { fstatSync } from "node:fs";
import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Environment } from "../platform/system.ts";
import { ownChild } from "../process/children.ts";

const DESCRIPTOR = 3;

/** Null if it did not start. Closing the socket kills the child after `graceMs`, and its end closes that. */
export function spawnWithSocket(
  program: string,
  { args = [], env, graceMs = 0 }: { args?: string[]; env: Environment; graceMs?: number },
): { pid: number; socket: Duplex } | null {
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
  return { pid: child.pid, socket };
}

/** In the child. Null if it was not started that way. */
export function inheritedSocket(): Socket | null {
  try {
    return fstatSync(DESCRIPTOR).isSocket() ? new Socket({ fd: DESCRIPTOR }) : null;
  } catch {
    return null;
  }
}
