import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import type { Environment } from "../platform/system.ts";
import { ownChild } from "../process/children.ts";
import { Refusal } from "../refusals.ts";
import { GRACE_MS } from "./limits.ts";

/** Starts a program with a socket as descriptor 3. Closing the socket ends it, by force if need be. */
export function launchService([program, ...args]: string[], env: Environment): Duplex {
  const child = spawn(program, args, {
    cwd: "/",
    env,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  }).on("error", () => {});
  if (child.pid === undefined) throw new Refusal("browser-not-started");
  const socket = child.stdio[3] as Duplex;
  const exited = new Promise((resolve) => child.on("exit", resolve));
  ownChild(child.pid, exited.then(() => socket.destroy()));
  return socket.on("close", () => {
    const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
    exited.then(() => clearTimeout(timer));
  });
}
