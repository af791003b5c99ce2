/** The socket between the daemon and a process that it starts, which no other process can open. */
import type { Socket } from "node:net";
import { builtin } from "../platform/builtin.ts";

export const DESCRIPTOR = 3;

/** In the child. Null if it was not started that way. */
export function inheritedSocket(): Socket | null {
  const [{ fstatSync }, { Socket }] = [builtin("node:fs"), builtin("node:net")];
  try {
    return fstatSync(DESCRIPTOR).isSocket() ? new Socket({ fd: DESCRIPTOR }) : null;
  } catch {
    return null;
  }
}
