/**
 * A caller's side of a socket of Pond's. Every command and hook loads this, so it uses neither
 * `setTimeout` nor streams: Deno takes as long to load those two as it takes to start.
 */
import { Queue } from "../base/async/queue.ts";
import { chunksOf, writeAll } from "../base/async/transfer.ts";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { troubleOf } from "../base/trouble.ts";
import { type Calls, Channel, PROTOCOL } from "./channel.ts";
import { LineSplitter } from "./lines.ts";
import { refusal, REFUSALS } from "./refusals.ts";

export const HELLO_TIMEOUT_MS = 20_000;
const MAX_REPLY_BYTES = 256 * 1024 * 1024;

/** Null when nothing listens there. */
export async function connectTo<Remote extends Calls<Remote>>(
  path: string,
): Promise<Channel<Remote> | null> {
  const socket = await Deno.connect({ transport: "unix", path }).catch((error) => {
    if (error instanceof Deno.errors.NotCapable) throw error;
    const trouble = troubleOf(error);
    if (trouble?.failure.code === "no-descriptors") throw trouble;
  });
  if (!socket) return null;
  const writes = new Queue();
  const channel = new Channel<Remote>({
    write(line) {
      const bytes = new TextEncoder().encode(`${line}\n`);
      if (bytes.length > MAX_MESSAGE_BYTES) throw refusal("message-too-large");
      // If the write fails the read ends too, and that rejects the reply.
      writes.run(() => writeAll(socket, bytes)).catch(() => {});
    },
    close: () => socket[Symbol.dispose](),
  }, {
    lost: REFUSALS["daemon-lost"],
    protocol: { number: PROTOCOL, mismatch: REFUSALS["wrong-protocol"] },
  });

  async function read(socket: Deno.Conn): Promise<void> {
    const lines = new LineSplitter(MAX_REPLY_BYTES);
    for await (const chunk of chunksOf(socket)) {
      for (const line of lines.push(chunk)) channel.receive(JSON.parse(line));
    }
  }
  // However the socket broke, those who wait are told.
  read(socket).catch(() => {}).then(() => channel.close());

  const late = AbortSignal.timeout(HELLO_TIMEOUT_MS);
  late.onabort = () => channel.close(REFUSALS["daemon-silent"]);
  await channel.greet().finally(() => late.onabort = null);
  return channel;
}
