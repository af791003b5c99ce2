import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { delay } from "../../base/async/deadline.ts";
import { kernel } from "../platform/kernel.ts";
import type { Environment } from "../platform/system.ts";
import { ownChild } from "./children.ts";
import { DESCRIPTOR } from "./inherited_socket.ts";

const MAX_ERRORS_LENGTH = 4096;
/** Its own children may hold its error output open. */
const ERRORS_WAIT_MS = 500;

/** `errors` gives the start of what the child printed, once its socket has closed. */
export type ChildSocket = Duplex & { errors?(): Promise<string> };

interface Launch {
  args?: string[];
  env: Environment;
  graceMs?: number;
  keepsErrors?: boolean;
  isSigned?(pid: number): boolean;
}

/**
 * Null if it did not start, or is not signed as this process is. Closing the socket kills the child
 * after `graceMs`, and the child's end closes the socket.
 */
export function spawnWithSocket(
  program: string,
  { args = [], env, graceMs = 0, keepsErrors, isSigned = kernel.isSignedLikeUs }: Launch,
): ChildSocket | null {
  const child = spawn(program, args, {
    cwd: "/",
    env,
    stdio: ["ignore", "ignore", keepsErrors ? "pipe" : "ignore", "pipe"],
  });
  child.on("error", () => {});
  if (child.pid === undefined) return null;
  const socket = child.stdio[DESCRIPTOR] as ChildSocket;
  const exited = new Promise((resolve) => child.on("exit", resolve));
  ownChild(child.pid, exited);
  // Its own children may hold the socket open.
  exited.then(() => socket.destroy());
  socket.on("close", () => {
    const timer = setTimeout(() => child.kill("SIGKILL"), graceMs);
    exited.then(() => clearTimeout(timer));
  });
  let errors = "";
  child.stderr?.setEncoding("utf8").on("data", (text) => {
    errors = (errors + text).slice(0, MAX_ERRORS_LENGTH);
  });
  socket.errors = async () => {
    await Promise.race([once(child, "close").catch(() => {}), delay(ERRORS_WAIT_MS)]);
    return errors;
  };
  if (isSigned(child.pid)) return socket;
  child.kill("SIGKILL");
  return null;
}
