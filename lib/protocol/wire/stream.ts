/** The server-sent events that a relay pushes to a listening client. */
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { type Bytes, toUtf8, WireError } from "./bytes.ts";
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
const TOO_LONG = "The relay sent an event that is too long.";

export function encodeEvent(event: RelayEvent): string {
  return `data: ${JSON.stringify(event)}\n\n`;
}

/** Turns chunks, split anywhere, into events. It holds at most one, of `MAX_FRAME_BYTES`. */
export class EventDecoder {
  readonly #text = new TextDecoder();
  readonly #data: string[] = [];
  readonly #parser = createParser({
    maxBufferSize: MAX_FRAME_BYTES,
    onEvent: ({ data }) => this.#data.push(data),
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new WireError(TOO_LONG);
    },
  });

  push(chunk: Uint8Array): RelayEvent[] {
    this.#parser.feed(this.#text.decode(chunk, { stream: true }));
    return this.#data.splice(0).flatMap((data) => decode(toUtf8(data)) ?? []);
  }
}

function decode(data: Bytes): RelayEvent | undefined {
  if (data.length > MAX_FRAME_BYTES) throw new WireError(TOO_LONG);
  const value = fromJson(AnyEvent, data);
  if (!KNOWN.has(value.type)) return;
  const event = RelayEvent.safeParse(value);
  if (!event.success) throw new WireError("The relay sent a malformed event.");
  return event.data;
}
