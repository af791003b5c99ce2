/** Reads and writes without web streams, which a short command cannot afford to load. */

const CHUNK_BYTES = 64 * 1024;

/** Each chunk is valid until the next is asked for. */
export async function* chunksOf(
  source: { read(into: Uint8Array): Promise<number | null> },
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let count; (count = await source.read(buffer)) !== null;) yield buffer.subarray(0, count);
}

export async function writeAll(
  sink: { write(bytes: Uint8Array): Promise<number> },
  bytes: Uint8Array,
): Promise<void> {
  while (bytes.length > 0) bytes = bytes.subarray(await sink.write(bytes));
}
