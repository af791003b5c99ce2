import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Framer } from "./framer.ts";
import {
  anyOutput,
  check,
  cuts,
  logOutput,
  pieces,
  progressOutput,
  sizes,
} from "./testing/streams.ts";
import { Window } from "./testing/window.ts";
import { QuickParser } from "./quick_parser.ts";

/** Finer than `state`: a space differs from an empty cell, and cells that a resize hid count. */
function cells({ xterm: { _core: core } }) {
  const { lines } = core.buffer;
  return [
    core._inputHandler._parser.precedingJoinState,
    ...Array.from({ length: lines.length }, (_, y) => lines.get(y)._data.join()),
  ];
}

Deno.test("the quick parser leaves every cell as xterm.js's own parser does", async () => {
  const modes = fc.constantFrom("\x1b[?7l", "\x1b[?7h", "\x1b[?1049h", "\x1b[2;3r\x1b[?6h");
  const steps = fc.array(
    fc.oneof(anyOutput, progressOutput, progressOutput, logOutput, modes, sizes),
    { maxLength: 6, size: "max" },
  );
  await check(
    fc.property(sizes, steps, cuts, (size, steps, lengths) => {
      const [quick, original] = [new Window(size), new Window(size)];
      const parser = new QuickParser(quick.xterm._core);
      const framer = new Framer(() => quick.xterm.rows);
      for (const step of steps) {
        if (typeof step !== "string") {
          for (const { xterm } of [quick, original]) xterm.resize(step.cols, step.rows);
          continue;
        }
        for (const piece of pieces(step, lengths)) {
          const framed = framer.push(piece);
          parser.parse(framed);
          original.data(framed);
        }
        assert.deepEqual(cells(quick), cells(original));
      }
      assert.deepEqual(quick.state(), original.state());
      assert.equal(quick.replies, original.replies);
    }),
    120,
  );
});
