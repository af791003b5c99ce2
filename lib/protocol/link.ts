/** A channel between two processes that trust each other, such as the daemon and a service. */
import type { Duplex } from "node:stream";
import type { Failure } from "../base/refusal.ts";
import { answerWith } from "./answer.ts";
import { type Calls, Channel } from "./channel.ts";
import { LineSplitter } from "./lines.ts";
import { refusal, REFUSALS } from "./refusals.ts";

const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** `signal` aborts if the caller gives up. */
type Method = (args: unknown, signal: AbortSignal) => unknown;

interface LinkOptions {
  /** After an upgrade the two sides can be of different releases, and this must be the same. */
  protocol: number;
  /** What the other side may call. */
  methods?: object;
  lost?: Failure;
  /** Asked before anything is read. A no closes the link. */
  isPeer?(): boolean;
}

export function linkOver<Remote extends Calls<Remote>>(
  socket: Duplex,
  { protocol, methods = {}, lost = REFUSALS["service-lost"], isPeer = () => true }: LinkOptions,
): Channel<Remote> {
  const channel = new Channel<Remote>({
    write: (line) => socket.writable && socket.write(`${line}\n`),
    close: () => socket.destroy(),
  }, {
    lost,
    protocol: { number: protocol, mismatch: REFUSALS["service-upgraded"] },
    answer: answerWith(({ command, args }, signal) => {
      if (!Object.hasOwn(methods, command)) throw refusal("service-upgraded");
      return (methods as Record<string, Method>)[command](args, signal);
    }),
  });
  const lines = new LineSplitter(MAX_LINE_BYTES);
  socket.on("data", (chunk: Uint8Array) => {
    try {
      if (!isPeer()) return channel.close();
      for (const line of lines.push(chunk)) channel.receive(JSON.parse(line));
    } catch {
      channel.close();
    }
  });
  for (const event of ["end", "error", "close"]) socket.on(event, () => channel.close());
  channel.greet();
  // The other side may have gone while this one loaded its code.
  if (socket.destroyed || socket.readableEnded) channel.close();
  return channel;
}
