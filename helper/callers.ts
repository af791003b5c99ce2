/** Who is at the other end of computer.sock. */
import type { Socket } from "node:net";
import { closeDescriptor, descriptorOf } from "../lib/os/platform/descriptors.ts";
import { kernel } from "../lib/os/platform/kernel.ts";
import type { ProcessInfo } from "../lib/os/platform/kernel_api.ts";
import { connectUnix } from "../lib/os/platform/unix_socket.ts";

/** Null for another user's process, or one that has ended. */
export function peerOf(socket: Socket): ProcessInfo | null {
  if (socket.destroyed) return null;
  return ownProcessAt(descriptorOf(socket));
}

/** The process that listens on a socket. */
export function listenerAt(path: string): ProcessInfo | null {
  const fd = connectUnix(path);
  if (fd === null) return null;
  const process = ownProcessAt(fd);
  closeDescriptor(fd);
  return process;
}

export function isSame(a: ProcessInfo | null, b: ProcessInfo | null): boolean {
  return a !== null && a.pid === b?.pid && a.started === b.started;
}

function ownProcessAt(fd: number): ProcessInfo | null {
  const peer = kernel.peerOf(fd);
  return peer && peer.uid === Deno.uid() && !peer.process?.zombie ? peer.process : null;
}
