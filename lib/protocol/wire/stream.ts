/** The server-sent events that a relay pushes to a listening client. */
import { z } from "zod";
import { type Bytes, concat, toUtf8, WireError } from "./bytes.ts";
import { Count, fromJson, Id, Key } from "./json.ts";
import { MAX_FRAME_BYTES } from "./limits.ts";

const RelayEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("item"), writer: Key, item: z.string() }),
  z.object({ type: z.literal("entry"), group: Id, entry: z.string() }),
  z.object({ type: z.literal("head"), group: Id, position: Count }),
  z.object({ type: z.literal("denied"), group: Id }),
  z.object({ type: z.literal("ping") }),
]);
export type RelayEvent = z.infer<typeof RelayEvent>;

const KNOWN = new Set<string>(RelayEvent.options.map((option) => option.shape.type.value));
const AnyEvent = z.looseObject({ type: z.string() });
const DATA = toUtf8("data:");
const NEWLINE = 10;

export function encodeEvent(event: RelayEvent): string {
  return `data: ${JSON.stringify(event)}\n\n`;
}

/** Turns chunks, split anywhere, into events. It holds at most one line of `MAX_FRAME_BYTES`. */
export class EventDecoder {
  #partial: Bytes = new Uint8Array();

  push(chunk: Uint8Array): RelayEvent[] {
    const events: RelayEvent[] = [];
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      if (this.#partial.length + end - start > MAX_FRAME_BYTES) {
        throw new WireError("The relay sent an event that is too long.");
      }
      this.#partial = concat(this.#partial, chunk.subarray(start, end));
      if (newline < 0) break;
      const event = decodeLine(this.#partial);
      if (event) events.push(event);
      this.#partial = new Uint8Array();
      start = end + 1;
    }
    return events;
  }
}

function decodeLine(line: Bytes): RelayEvent | undefined {
  if (!DATA.every((byte, at) => line[at] === byte)) return;
  const value = fromJson(AnyEvent, line.subarray(DATA.length));
  if (!KNOWN.has(value.type)) return;
  const event = RelayEvent.safeParse(value);
  if (!event.success) throw new WireError("The relay sent a malformed event.");
  return event.data;
}
