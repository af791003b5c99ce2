/** The socket between the daemon and a process that it starts, which no other process can open. */
import { fstatSync } from "node:fs";
import { Socket } from "node:net";

export const DESCRIPTOR = 3;

/** In the child. Null if it was not started that way. */
export function inheritedSocket(): Socket | null {
  try {
    return fstatSync(DESCRIPTOR).isSocket() ? new Socket({ fd: DESCRIPTOR }) : null;
  } catch {
    return null;
  }
}
