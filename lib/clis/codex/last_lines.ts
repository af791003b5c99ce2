import { type Table, tableAt } from "./config.ts";

const TAIL_BYTES = 512 * 1024;

/** Those lines near the end of a JSONL file that hold `word`. None if it is no ordinary file. */
export async function lastLines(path: string, word: string): Promise<Table[]> {
  const info = await Deno.stat(path).catch(() => null);
  using file = info?.isFile ? await Deno.open(path).catch(() => null) : null;
  if (!info || !file) return [];
  const bytes = new Uint8Array(Math.min(info.size, TAIL_BYTES));
  await file.seek(info.size - bytes.length, Deno.SeekMode.Start);
  const text = new TextDecoder().decode(bytes.subarray(0, await file.read(bytes) ?? 0));
  return text.split("\n").filter((line) => line.includes(word)).flatMap((line) => {
    try {
      return [tableAt(JSON.parse(line))];
    } catch {
      // The first may be cut, and the last still being written.
      return [];
    }
  });
}
