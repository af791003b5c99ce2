import { spawn } from "node:child_process";
import type { Environment } from "../platform/system.ts";
import { ownChild } from "./children.ts";

/** Hands a folder or address to one of the user's applications. False if it did not start. */
export function openWith(program: string, target: string | string[], env: Environment): boolean {
  // It may be the application itself, so it is not waited for.
  const child = spawn(program, [target].flat(), { env, cwd: "/", stdio: "ignore", detached: true });
  child.on("error", () => {});
  if (child.pid === undefined) return false;
  ownChild(child.pid, new Promise((exited) => child.on("exit", exited)));
  return true;
}
