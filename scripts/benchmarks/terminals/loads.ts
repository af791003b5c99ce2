/** What the programs under measurement print. Each load is the same on every run. */

/** The size of a terminal that `pond new` opens. */
export const SIZE = { cols: 120, rows: 36 };

const WORDS =
  "error warning compile module request handler worker stream buffer parse value index server client branch commit"
    .split(" ");

/** Returns a source of whole numbers below a bound. */
function seeded(): (bound: number) => number {
  let state = 1;
  return (bound) => (state = state * 48271 % 2147483647) % bound;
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

/** The same lines, each ending in an erase, which keeps Pond from skipping their emulation. */
export function* erasingLines(): Generator<string> {
  for (const line of colouredLines()) yield line.replace("\n", "\x1b[K\n");
}

/** Frames that repaint every row of the alternate screen, in true colour, as a scrolling transcript does. */
export function* fullScreenFrames(): Generator<string> {
  const random = seeded();
  const word = (): string => WORDS[random(WORDS.length)];
  const tinted = (text: string): string =>
    `\x1b[38;2;${random(256)};${random(256)};153m${text}\x1b[39m`;
  yield "\x1b[?1049h";
  for (;;) {
    const rows = Array.from({ length: SIZE.rows - 3 }, () => {
      const words = Array.from(
        { length: 3 + random(11) },
        () => random(5) ? word() : tinted(word()),
      );
      return `${random(4) ? "  " : tinted("● ")}${words.join(" ")}\x1b[K`;
    });
    const rule = tinted("─".repeat(SIZE.cols));
    const painted = [...rows, rule, `❯ ${word()}\x1b[K`, rule].map((row, y) =>
      `\x1b[${y + 1};1H${row}`
    );
    yield `\x1b[?25l${painted.join("")}\x1b[?25h`;
  }
}

/** Writes pieces of `load` to a file until it has so many pieces or bytes. */
export function writeLoad(
  path: string,
  load: Iterable<string>,
  amount: { pieces: number } | { bytes: number },
): void {
  const encoder = new TextEncoder();
  const pieces: string[] = [];
  let bytes = 0;
  for (const piece of load) {
    pieces.push(piece);
    bytes += encoder.encode(piece).length;
    if ("pieces" in amount ? pieces.length >= amount.pieces : bytes >= amount.bytes) break;
  }
  Deno.writeTextFileSync(path, pieces.join(""));
}
