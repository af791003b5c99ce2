/** What the programs under measurement print. */
import { support } from "../support.ts";

export type Load = () => Iterable<string> | AsyncIterable<string>;

/** The size of a terminal that `pond new` opens. */
export const SIZE = { cols: 120, rows: 36 };

const WORDS =
  "error warning compile module request handler worker stream buffer parse value index server client branch commit"
    .split(" ");

/** Returns a source of whole numbers below a bound. */
export function seeded(): (bound: number) => number {
  let state = 1;
  return (bound) => (state = state * 48271 % 2147483647) % Math.max(bound, 1);
}

/** Log lines of about 80 columns, with three or four changes of colour each. */
export function* colouredLines(): Generator<string> {
  const random = seeded();
  const word = (): string => WORDS[random(WORDS.length)];
  for (let n = 0;; n++) {
    const words = Array.from(
      { length: 6 + random(6) },
      () => random(6) ? word() : `\x1b[38;5;${random(256)}m${word()}\x1b[39m`,
    );
    yield `\x1b[32m${String(n).padStart(7)}\x1b[0m \x1b[1;3${1 + random(6)}m${word()}\x1b[0m ${
      words.join(" ")
    }\n`;
  }
}

/** The same lines, each starting by erasing its whole row, which keeps Pond from skipping their emulation. */
export function* erasingLines(): Generator<string> {
  for (const line of colouredLines()) yield `\x1b[2K${line}`;
}

/** What the pinned Claude Code draws while it answers and its transcript is scrolled, over and over. */
export async function* claudeFrames(): AsyncGenerator<string> {
  const { recordClaude } = await support("support/recording.ts");
  const { frames } = await recordClaude();
  yield "\x1b[?1049h";
  // Its status reports draw nothing, and played over and over would be thousands of feed entries.
  // deno-lint-ignore no-control-regex
  const text = new TextDecoder().decode(frames).replace(/\x1b\]7501;.*?(\x07|\x1b\\)/g, "");
  for (;;) yield text;
}

/** Writes pieces of `load` to a file until it has so many pieces or bytes. */
export async function writeLoad(
  path: string,
  load: Load,
  amount: { pieces: number } | { bytes: number },
): Promise<void> {
  const encoder = new TextEncoder();
  const pieces: string[] = [];
  let bytes = 0;
  for await (const piece of load()) {
    pieces.push(piece);
    bytes += encoder.encode(piece).length;
    if ("pieces" in amount ? pieces.length >= amount.pieces : bytes >= amount.bytes) break;
  }
  Deno.writeTextFileSync(path, pieces.join(""));
}
