import { ReadStream } from "node:tty";
import { openPipe, writeSome } from "../../os/platform/descriptors.ts";

const waiting: (() => void)[] = [];
const pipe = openPipe();
const ping = new Uint8Array(1);

function release(): void {
  listener.unref();
  for (const call of waiting.splice(0)) call();
}

// A TTY stream, because Deno reads a pipe stream without waiting for the poll.
const onread = { buffer: new Uint8Array(1), callback: release };
const listener = new ReadStream(pipe.read, { onread } as object).resume().unref();

/**
 * Calls `call` once the event loop has asked the kernel which descriptors are ready.
 *
 * A busy Deno asks only once in 61 turns, so yielding with `setImmediate` still keeps a keystroke
 * waiting for 100 ms, and a timer idles for a millisecond or more. A byte through a pipe is
 * noticed at the next poll and no sooner.
 */
export function afterPoll(call: () => void): void {
  if (waiting.push(call) > 1) return;
  listener.ref();
  writeSome(pipe.write, ping);
}
