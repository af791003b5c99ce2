import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_COMBINING_MARKS } from "./cap_marks.ts";
import { Framer, MAX_SEQUENCE_BYTES, MAX_STRING_BYTES } from "./framer.ts";
import { anyOutput, check, cuts, pieces } from "./testing/streams.ts";
import { Window } from "./testing/window.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function framed(output, lengths = [4096]) {
  const framer = new Framer(() => 24);
  return [...pieces(output, lengths)].map((piece) => decoder.decode(framer.push(piece)));
}

/** Bytes that mean something to a terminal, in no sensible order. */
const noise = fc.array(
  fc.constantFrom(
    ...new TextEncoder().encode(
      "\x1b\x1b\x1b[[]P_\\\x07\x18\r\n\x7f;:?$ 0189mHLbqKé漢\u0301🐸\x9b\x9c\x90",
    ),
    0xc0,
    0xed,
    0xff,
  ),
  { maxLength: 200, size: "max" },
).map((bytes) => new Uint8Array(bytes));

Deno.test("well-formed output passes unchanged, however it is cut", async () => {
  await check(
    fc.property(anyOutput, cuts, (output, lengths) => {
      assert.equal(framed(output, lengths).join(""), output);
    }),
    200,
  );
});

Deno.test("any bytes give the same result however they are cut, in pieces that stand alone", async () => {
  await check(
    fc.property(noise, cuts, (bytes, lengths) => {
      const parts = framed(bytes, lengths);
      assert.equal(parts.join(""), framed(bytes).join(""));
      const window = new Window({ cols: 20, rows: 24 });

      for (const part of parts) {
        window.data(part);

        assert.equal(window.xterm._core._inputHandler._parser.currentState, 0);
      }
    }),
    300,
  );
});

Deno.test("a string past the limit is dropped to its end", () => {
  const endless = "x".repeat(3 * MAX_STRING_BYTES);
  assert.equal(framed(`a\x1b]0;${endless}\x07b`).join(""), "ab");
  assert.equal(framed(`a\x1bP${endless}\x07${endless}\x1b\\b`).join(""), "a\x1b\\b");
  assert.equal(framed(`a\x1b_Gpicture\x1b\\b`).join(""), "a\x1b\\b");
});

Deno.test("an endless control sequence is given up", () => {
  assert.equal(framed(`\x1b[${"1".repeat(MAX_SEQUENCE_BYTES + 2)}m`).join(""), "11m");
});

Deno.test("endless combining marks are cut short, even with dropped bytes between them", () => {
  const kept = `e${"\u0301".repeat(MAX_COMBINING_MARKS)}`;
  assert.equal(framed(`e${"\u0301\x7f".repeat(9999)}a\u0301`, [7]).join(""), `${kept}a\u0301`);
});

Deno.test("a count that would keep an emulator looping is lowered", () => {
  assert.equal(
    framed("\x1b[2147483647L\x1b[99S\x1b[9Sx\x1b[99999b\x1b[999C").join(""),
    "\x1b[0000000024L\x1b[24S\x1b[9Sx\x1b[01000b\x1b[999C",
  );
});
