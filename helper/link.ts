/** The helper's end of its link to the daemon. */
import type { Duplex } from "node:stream";
import type { LinkArgs, LinkCalls } from "../lib/features/computer/link.ts";
import { REFUSALS } from "../lib/features/computer/refusals.ts";
import { type Channel, PROTOCOL } from "../lib/protocol/channel.ts";
import { linkOver } from "../lib/protocol/link.ts";

export type Link = Channel<LinkCalls>;

let lastAsk = 0;

/** `isDaemon` is asked at every reply, since a socket can be handed to another process. */
export function linkToDaemon(socket: Duplex, isDaemon: () => boolean): Link {
  return linkOver(socket, {
    protocol: PROTOCOL,
    lost: REFUSALS["computer-lost"],
    isPeer: isDaemon,
  });
}

/** Resolves if the owner allows it. The sheet is withdrawn when `signal` aborts. */
export async function askThrough<Name extends "access" | "confirm">(
  link: Link,
  command: Name,
  { signal, ...args }: Omit<LinkArgs<Name>, "ask"> & { signal: AbortSignal },
): Promise<void> {
  signal.throwIfAborted();
  const ask = ++lastAsk;
  const withdraw = () => link.tell("withdraw", { ask });
  signal.addEventListener("abort", withdraw);
  try {
    await link.call(command, { ...args, ask } as never);
  } finally {
    signal.removeEventListener("abort", withdraw);
    signal.throwIfAborted();
  }
}
