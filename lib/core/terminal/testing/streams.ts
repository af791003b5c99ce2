// @ts-nocheck Test support goes without types, as the tests do.
/** Generators of program output, for property tests. */
import * as fc from "fast-check";

const small = fc.integer({ min: 0, max: 12 });
const byte = fc.integer({ min: 0, max: 255 });
const joined = (piece, maxLength) =>
  fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

export const sizes = fc.record({
  cols: fc.integer({ min: 4, max: 20 }),
  rows: fc.integer({ min: 2, max: 7 }),
});

const text = fc.constantFrom(
  "a",
  "lq x",
  "0123456789",
  "word word ",
  " ",
  "é",
  "—",
  "漢",
  "漢字かな",
  "🐸",
  "e\u0301",
  "漢\u0301\u0302",
);

const colour = (base) =>
  fc.oneof(
    fc.integer({ min: 0, max: 7 }).chain((n) => fc.constantFrom(`${base + n}`, `${base + 60 + n}`)),
    byte.map((n) => `${base + 8};5;${n}`),
    fc.tuple(byte, byte, byte).map((rgb) => `${base + 8};2;${rgb.join(";")}`),
  );

const plainStyle = fc.oneof(
  colour(30),
  fc.constantFrom(
    "",
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "7",
    "9",
    "22",
    "23",
    "24",
    "25",
    "27",
    "29",
    "39",
  ),
);
const otherStyle = fc.oneof(
  colour(40),
  fc.constantFrom(
    "8",
    "21",
    "28",
    "49",
    "53",
    "55",
    "4:3",
    "4;58;5;99",
    "4:4;58;2;1;2;3",
    "38;5",
    "38;2;1",
    "38;7;1",
  ),
);
const sgr = (style) =>
  fc.array(style, { minLength: 1, maxLength: 3 }).map((codes) => `\x1b[${codes.join(";")}m`);

const style = sgr(fc.oneof(plainStyle, otherStyle));
const link = fc.constantFrom(";https://a.example/é", "id=7;https://b.example/?x;y", ";", ";")
  .map((payload) => `\x1b]8;${payload}\x07`);

const editing = fc.oneof(
  fc.tuple(small, fc.constantFrom(..."ABCDEFGIZd@PXLMSTb")).map(([n, final]) =>
    `\x1b[${n}${final}`
  ),
  fc.tuple(small, small, fc.constantFrom("H", "H", "r")).map(([a, b, final]) =>
    `\x1b[${a};${b}${final}`
  ),
  // ED 1 in the last column is left out: xterm.js then unwraps the wrong row, or throws.
  fc.constantFrom(
    "\x1b[J",
    "\r\x1b[C\x1b[1J",
    "\x1b[2J",
    "\x1b[K",
    "\x1b[1K",
    "\x1b[2K",
    "\x1b[?K",
    "\x1b[r",
  ),
  fc.constantFrom(
    "\r",
    "\n",
    "\b",
    "\t",
    "\x1bM",
    "\x1bD",
    "\x1bE",
    "\x1bH",
    "\x1b[g",
    "\x1b[?6l\x1b#8",
  ),
);

const setting = fc.oneof(
  fc.tuple(
    fc.constantFrom(1, 6, 9, 12, 25, 45, 66, 1000, 1002, 1003, 1004, 1006, 1016, 2004),
    fc.constantFrom("h", "l"),
  ).map(([mode, final]) => `\x1b[?${mode}${final}`),
  // xterm.js saves and restores only half of a link or an underline style, so none is left open.
  // A redraw does not carry a cursor that was saved on an earlier alternate screen.
  fc.constantFrom("\x1b[?1049h\x1b7", "\x1b[?47h\x1b7", "\x1b[?6l\x1b[?47l", "\x1b7").map((save) =>
    `\x1b]8;;\x07${save}`
  ),
  fc.constantFrom("\x1b[?1049l", "\x1b8").map((restore) => `\x1b]8;;\x07\x1b[m${restore}`),
  fc.constantFrom(
    "\x1b[4h",
    "\x1b[4l",
    "\x1b[20h",
    "\x1b[20l",
    "\x1b=",
    '\x1b[1"q',
    "\x1b[5 q",
    "\x1b[2 q",
    "\x1b[0 q",
    "\x1b[!p",
  ),
  fc.constantFrom(
    "\x1b(0",
    "\x1b(B",
    "\x1b)0",
    "\x1b*A",
    "\x0e",
    "\x0f",
    "\x1bn",
    "\x1b]0;a\ntitle\x07",
    "\x1b[6n",
  ),
);

/** Anything that a full-screen program does. */
export const anyOutput = joined(
  weighted(
    [8, text],
    [3, fc.constant("\r\n")],
    [3, style],
    [1, link],
    // Only narrow text: what xterm.js does with a wide character that cannot wrap depends on the cuts.
    [1, fc.constant("\x1b[?7l0123456789\x1b[?7h")],
    [4, editing],
    [3, setting],
  ),
  60,
);

export const erasure = fc.constantFrom("\x1b[3J", "\x1b[?3J", "\x1bc");

const linked = fc.tuple(
  fc.constantFrom(";https://a.example/é", "id=7;https://b.example/?x;y"),
  fc.oneof(text, sgr(plainStyle), fc.constantFrom("\t", "\x1b[mx")),
  fc.constantFrom("\x07", "\x1b\\"),
).map(([payload, inside, end]) => `\x1b]8;${payload}${end}a${inside}\x1b]8;;${end}`);

/** What compilers, git and grep put between their words. */
const logControl = fc.constantFrom("\t", "\t", "\x1b[K", "\x1b[0K", "\x1b[m", "\x1b(B\x1b[m");

/** What looks plain, and may not be. */
const nearlyPlain = fc.oneof(
  style,
  link,
  fc.constantFrom(
    "\x1b[1K",
    "\x1b[2K",
    "\x1b[K\u0301",
    "\t\u0301",
    "\ufeff",
    "\b",
    "\r",
    "\r\x1b[K",
    "\x1bH",
    "\x1b(0",
    "\x1b]8;id=7;\x07",
    "\x1b]8;\x07",
    "\x1b]0;title\x07",
  ),
);

const lineEnd = weighted(
  [30, fc.constant("\x1b[m\r\n")],
  [3, fc.constantFrom("\x1b[39;22m\r\n", "\x1b[39;49m\r\n", "\x1b[m\r\r\n")],
  [2, fc.constant("\r\n")],
  [1, fc.constantFrom("\r", "\n")],
);

/** Lines as compilers, git and grep print them, most of them plain. */
export const logOutput = joined(
  fc.tuple(
    joined(
      weighted(
        [80, text],
        [30, sgr(plainStyle)],
        [30, logControl],
        [4, linked],
        [4, sgr(colour(40))],
        [2, nearlyPlain],
      ),
      6,
    ),
    fc.constantFrom("", "x", "x", "x"),
    lineEnd,
  ).map((parts) => parts.join("")),
  60,
);

/** Rows that are drawn again in place, as by progress bars. */
export const progressOutput = joined(
  weighted(
    [10, text],
    [4, fc.constant("\r")],
    [4, fc.constantFrom("\x1b[K", "\x1b[0K", "\x1b[2K", "\x1b[1K")],
    [3, fc.constantFrom("\b", "\t", "\r\n", "\x1b[A", "\x1b[2D", "\x1b[2G", "\x1b[?25l")],
    [2, style],
    [1, nearlyPlain],
    [1, fc.constantFrom("\x1b[9999999999C", `\x1b[${"1;".repeat(40)}31m`, "\x1b[?1m", "\x1b[1?K")],
  ),
  60,
);

/** Lines as a shell prints them, with one combined character only: reflow in xterm.js mixes them up. */
export const shellOutput = joined(
  weighted(
    [8, text.filter((piece) => !piece.includes("\u0302"))],
    [3, fc.constant("\x1b[m\r\n")],
    [
      2,
      sgr(plainStyle),
    ],
    [1, link],
    [1, fc.constantFrom("\x1b[K", "\x1b(B", "\tx")],
  ),
  80,
);

/** Lengths for `pieces`. */
export const cuts = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 500 })),
  { minLength: 1, maxLength: 5 },
);

/** Fresh copies of `output`'s bytes, cut at the given lengths in rotation. */
export function* pieces(output, lengths) {
  const bytes = typeof output === "string" ? new TextEncoder().encode(output) : output;
  for (let at = 0, i = 0; at < bytes.length; i++) {
    yield bytes.slice(at, at += lengths[i % lengths.length]);
  }
}

/** The same cases on every run. `SEED` and `RUNS` search further. */
export function check(property, numRuns) {
  return fc.assert(property, {
    seed: Number(Deno.env.get("SEED") ?? 1),
    numRuns: Number(Deno.env.get("RUNS") ?? numRuns),
  });
}
