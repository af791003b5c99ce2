import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Program } from "./types.ts";

/** Where execvp looks when there is no `PATH`. */
const DEFAULT_PATH = "/usr/bin:/bin";

/**
 * Throws if `program` cannot start. node-pty finds that out only in the child, where it looks like
 * a program that ran and failed.
 */
export function checkProgram({ file, args, cwd, env }: Program): void {
  if ([file, cwd, ...args, ...Object.entries(env).flat()].some((text) => text.includes("\0"))) {
    throw new Error("An argument or environment variable holds a NUL character.");
  }
  if (!isUsable(cwd, "isDirectory")) throw new Error(`The folder ${cwd} cannot be entered.`);
  const folders = file.includes("/") ? [""] : (env.PATH ?? DEFAULT_PATH).split(":");
  if (!folders.some((folder) => isUsable(resolve(cwd, folder, file), "isFile"))) {
    throw new Error(`The program ${file} is missing or not executable.`);
  }
}

function isUsable(path: string, kind: "isDirectory" | "isFile"): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path)[kind]();
  } catch {
    return false;
  }
}
