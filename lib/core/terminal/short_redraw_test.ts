import assert from "node:assert/strict";
import * as fc from "fast-check";
import { BLOCK_BYTES } from "./history.ts";
import { Pair } from "./testing/pair.ts";
import { anyOutput, check, logOutput, sizes } from "./testing/streams.ts";
import { Window } from "./testing/window.ts";

function drawnShort({ screen }) {
  const window = new Window(screen.size);
  window.data(screen.redraw({ history: false }));
  return window;
}

Deno.test("a short redraw lacks only the oldest rows, and says whether it does", async () => {
  await check(
    fc.property(sizes, fc.nat(100), logOutput, anyOutput, (size, lines, log, rest) => {
      const pair = new Pair(size);
      pair.print("line\r\n".repeat(lines) + log + rest);
      const { hasLongHistory } = pair.screen;
      const [short, whole] = [drawnShort(pair).state(), pair.redrawn().state()];
      const leftOut = whole.normal.rows.splice(
        0,
        whole.normal.rows.length - short.normal.rows.length,
      );
      assert.deepEqual(short, whole);
      assert.equal(hasLongHistory, leftOut.length > 0);
    }),
    60,
  );
});

Deno.test("a short redraw of an endless line is short, and has rows to scroll to", () => {
  const pair = new Pair({ cols: 100, rows: 5 });
  pair.print("0123456789".repeat(10_000) + "end");
  const window = drawnShort(pair);
  assert.ok(pair.screen.hasLongHistory && window.received < 3 * BLOCK_BYTES);
  assert.deepEqual(window.lines().slice(-50), pair.original.lines().slice(-50));
});
