/** The conformance suite of `Kernel`: what each system must say about a real process and socket. */
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { descriptorOf } from "../../../os/platform/descriptors.ts";
import type { Kernel } from "../../../os/platform/kernel_api.ts";

export interface Subject {
  socket: string;
  /** Starts a program that connects to `socket` and then waits. */
  start(options: SpawnOptions): ChildProcess;
}

/** The rules that do not hold. */
export async function kernelFaults(kernel: Kernel, subject: Subject): Promise<string[]> {
  const server = createServer({ pauseOnConnect: true }).listen(subject.socket);
  await once(server, "listening");
  const child = subject.start({ env: { MARK: "a b=c" }, detached: true, stdio: "pipe" });
  const exited = once(child, "exit");
  const [socket]: Socket[] = await once(server, "connection");
  const [pid, fd] = [child.pid!, descriptorOf(socket)];
  try {
    const peer = kernel.peerOf(fd);
    const process = kernel.process(pid);
    const own = kernel.process(Deno.pid);
    const rules: Record<string, boolean> = {
      "a socket names its peer's user": peer?.uid === Deno.uid(),
      "a socket names its peer's process": peer?.process?.pid === pid &&
        peer.process.started === process?.started,
      "a process names its parent": process?.parent === Deno.pid,
      "a process names its session and group": process?.session === pid && process.group === pid,
      "a live process is no zombie": process?.zombie === false,
      "a child starts after its parent": !!process && !!own && process.started >= own.started,
      "every process is listed": kernel.pids().includes(pid),
      "a process shows its environment": kernel.environmentOf(pid).includes("MARK=a b=c"),
    };
    child.kill("SIGKILL");
    await exited;
    rules["an ended process is gone"] = kernel.process(pid) === null;
    rules["an ended process is no socket's peer"] = !kernel.peerOf(fd)?.process;
    return Object.keys(rules).filter((name) => !rules[name]);
  } finally {
    child.kill("SIGKILL");
    socket.destroy();
    server.close();
  }
}
