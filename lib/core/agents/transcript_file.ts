/** Finds and reads the files in which CLIs keep conversations. Nothing is written. */
import { Buffer } from "node:buffer";
import type { Said, Transcripts, Whereabouts } from "./transcripts.ts";

const CHUNK_BYTES = 1024 * 1024;
/** A longer line is passed over. It can only be a picture or a tool's result. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;
const GLANCE_BYTES = 512;
const MAX_DEPTH = 4;
const NEWLINE = 10;
const NAME = /([0-9a-f-]{36})\.jsonl$/;

/** Lists the folders at most once, so it is for one job. */
export class TranscriptFinder {
  #listed?: Promise<Map<string, string>>;

  constructor(private folders: string[]) {}

  async find({ id, transcript }: Whereabouts): Promise<string | null> {
    // No prompt has been sent.
    if (transcript === null) return null;
    return await checked(transcript, id) ??
      await checked((await (this.#listed ??= list(this.folders, MAX_DEPTH))).get(id), id);
  }
}

/** A link must not make another conversation pass for this one, and a pipe would never end. */
async function checked(path: string | undefined, id: string): Promise<string | null> {
  if (!path?.startsWith("/")) return null;
  const real = await Deno.realPath(path).catch(() => "");
  if (!real.endsWith(`${id}.jsonl`)) return null;
  return (await Deno.stat(real).catch(() => null))?.isFile ? real : null;
}

/** The transcripts in these folders, by their conversations' ids. */
export async function list(
  folders: string[],
  depth: number,
  found = new Map<string, string>(),
): Promise<Map<string, string>> {
  await Promise.all(folders.map(async (folder) => {
    const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
    for (const { name, isFile } of entries) {
      const id = isFile && NAME.exec(name)?.[1];
      if (id) found.set(id, `${folder}/${name}`);
    }
    const inner = entries.filter(({ isDirectory }) => isDirectory && depth > 1);
    await list(inner.map(({ name }) => `${folder}/${name}`), depth - 1, found);
  }));
  return found;
}

/**
 * What the file's whole lines say, from byte `start` on. `end` is where the next read should start.
 * A line that is cut or of an unknown shape says nothing.
 */
export async function readTranscript(
  path: string,
  reader: Transcripts,
  { start = 0, withTools = false } = {},
): Promise<{ said: Said[]; end: number }> {
  using file = await Deno.open(path);
  const { size } = await file.stat();
  file.seekSync(start, Deno.SeekMode.Start);
  const said: Said[] = [];
  let buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(size - start, 0) + 1));
  let [end, held] = [start, 0];
  while (end + held < size) {
    if (held === MAX_LINE_BYTES) [end, held] = [end + held, 0];
    if (held === buffer.length) {
      buffer = Buffer.concat([buffer], Math.min(2 * held, MAX_LINE_BYTES));
    }
    const count = await file.read(buffer.subarray(held));
    if (!count) break;
    const bytes = buffer.subarray(0, held + count);
    let from = 0;
    for (let to; (to = bytes.indexOf(NEWLINE, Math.max(from, held))) !== -1; from = to + 1) {
      const kind = reader.glance(bytes.toString("latin1", from, Math.min(to, from + GLANCE_BYTES)));
      if (kind === "nothing" || (kind === "tool" && !withTools)) continue;
      for (const part of readLine(bytes.toString("utf8", from, to), reader)) {
        if (withTools || part.from !== "tool") said.push(part);
      }
    }
    buffer.copyWithin(0, from, bytes.length);
    [end, held] = [end + from, bytes.length - from];
  }
  return { said, end };
}

function readLine(line: string, reader: Transcripts): Said[] {
  try {
    return reader.read(JSON.parse(line.trimStart())).filter(({ text }) => text.trim());
  } catch {
    return [];
  }
}
