import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HISTORY_LINES } from "../../base/limits.ts";
import { MAX_COMBINING_MARKS } from "./cap_marks.ts";
import { BLOCK_BYTES, MAX_HISTORY_BYTES } from "./history.ts";
import { Screen } from "./screen.ts";
import {
  anyOutput,
  check,
  cuts,
  erasure,
  logOutput,
  progressOutput,
  shellOutput,
  sizes,
} from "./testing/streams.ts";
import { Pair } from "./testing/pair.ts";

function numbered(count, line) {
  return Array.from({ length: count }, (_, n) => `${line(n)}\r\n`).join("");
}

Deno.test("a redraw equals the original, and later output does the same to both", async () => {
  await check(
    fc.property(sizes, anyOutput, anyOutput, cuts, (size, before, after, lengths) => {
      const pair = new Pair(size);
      pair.print(before, lengths);
      const window = pair.assertSame();
      window.data(after);
      pair.original.data(after);
      assert.deepEqual(window.state(), pair.original.state());
    }),
    500,
  );
});

Deno.test("lines that skip the emulator leave the same screen and history as in xterm.js", async () => {
  const steps = fc.array(
    fc.tuple(fc.oneof(logOutput, logOutput, progressOutput, anyOutput, erasure), fc.boolean()),
    { maxLength: 5 },
  );
  await check(
    fc.property(sizes, steps, cuts, (size, steps, lengths) => {
      const pair = new Pair(size);
      for (const [output, look] of steps) {
        pair.print(output, lengths);
        if (look) pair.screen.rows();
      }
      pair.assertSame();
    }),
    300,
  );
});

Deno.test("plain lines are emulated when a mode changes how they print", () => {
  const modes = [
    "\x1b[?7l",
    "\x1b(0",
    "\x1b[44m",
    "\x1b[2;4r\x1b[4H",
    "\x1b[1;3r\x1b[4H",
    "\x1b[?1049h",
    "\x1b[3G\x1bH\r",
    "\x1b)B\x1b(0\x0e",
    "\x1b]8;;https://a.example\x07",
    "\x1b]0;\r\n\x07",
  ];
  for (const mode of modes) {
    const pair = new Pair({ cols: 8, rows: 4 });
    pair.print("\r\n".repeat(5));
    pair.print(
      mode +
        numbered(30, (n) => `l\tine ${n} wraps${n === 9 && mode.endsWith("\x0e") ? "\x1b(B" : ""}`),
    );
    pair.assertSame();
  }
});

Deno.test("a style that a line leaves on reaches the lines after it", () => {
  for (const on of [1, 2, 3, 4, 5, 7, 9, 31, 97, "38;5;0", "38;2;0;22;39"]) {
    for (const off of [0, 22, 23, 24, 25, 27, 29, 39]) {
      const pair = new Pair({ cols: 8, rows: 2 });
      pair.print(`\r\n\x1b[${on}mon\x1b[${off}m\r\n${numbered(5, String)}`);
      pair.assertSame();
    }
  }
});

Deno.test("tabs, erasures and backgrounds in skipped lines reflow as in xterm.js", () => {
  const lines = ["a\tb\tc", "\x1b[4m-\tx\x1b[m\x1b[K", "ends\t\t", "\x1b[42m PASSED it \x1b[m."];
  for (const cols of [5, 9, 40]) {
    const pair = new Pair({ cols: 20, rows: 2 });
    for (const line of lines) pair.print(numbered(40, () => line) + "\r\n".repeat(9));
    pair.resize({ cols, rows: 2 });
    pair.assertSame();
  }
});

Deno.test("a saved cursor follows lines that skip the emulator", () => {
  const pair = new Pair({ cols: 8, rows: 5 });
  pair.print(`\x1b[4H\x1b7\r\n${numbered(20, String)}\x1b8saved`);
  pair.assertSame();
});

Deno.test("after any resizes the screen and history are the same as a viewer's", async () => {
  const steps = fc.array(fc.tuple(shellOutput, sizes, fc.boolean()), { maxLength: 4 });
  await check(
    fc.property(sizes, steps, (size, steps) => {
      const pair = new Pair(size);
      for (const [output, next, inEditor] of steps) {
        pair.print(`${output}\x1b[m\r\n$ \x1b7${inEditor ? "\x1b[?1049h" : ""}`);
        pair.resize(next);
        if (inEditor) pair.print("\x1b[?1049l");
      }
      pair.assertSame();
    }),
    300,
  );
});

Deno.test("a redraw after a resize in any state shows the screen's own rows", async () => {
  await check(
    fc.property(sizes, anyOutput, sizes, anyOutput, (size, before, next, after) => {
      const pair = new Pair(size);
      pair.print(before);
      pair.resize(next);
      pair.print(after);
      const { active } = pair.redrawn().xterm.buffer;
      const shown = pair.screen.rows().map((_, y) =>
        active.getLine(active.baseY + y).translateToString(true, 0, next.cols).replace(/ +$/, "")
      );
      assert.deepEqual(shown, pair.screen.rows().map((row) => row.text));
    }),
    200,
  );
});

Deno.test("no mix of output and resizes makes the screen throw", async () => {
  // What the comparisons above must leave out, because xterm.js is not consistent about it.
  const odd = fc.constantFrom(
    "\x1b[999;999H\x1b[1J",
    "\x1b[?7l",
    "\x1b[m\u0301",
    "\x1b8",
    "\x1b[?47l",
    "\x1b#8",
    "\x1b[9 @",
    "\x1b[9'}",
  );
  const tiny = fc.record({
    cols: fc.integer({ min: 2, max: 9 }),
    rows: fc.integer({ min: 1, max: 4 }),
  });
  const steps = fc.array(fc.oneof(anyOutput, shellOutput, odd, erasure, tiny), {
    maxLength: 12,
    size: "max",
  });
  await check(
    fc.property(tiny, steps, (size, steps) => {
      const screen = new Screen(size, {}, () => {});
      for (const step of steps) {
        if (typeof step === "string") screen.write(new TextEncoder().encode(step));
        else screen.resize(step);
        assert.equal(screen.rows().length, screen.size.rows);
        screen.text(50);
        screen.redraw({ history: true });
      }
    }),
    200,
  );
});

Deno.test("erasing to the last cell works on an alternate screen that shrank while unused", () => {
  const screen = new Screen({ cols: 4, rows: 3 }, {}, () => {});
  screen.resize({ cols: 4, rows: 2 });
  screen.write(new TextEncoder().encode("\x1b[?1049hold\x1b[2;4H\x1b[1J\rnew"));
  assert.equal(screen.text(), "\nnew");
});

Deno.test("a combining mark that comes after the redraw joins its character", () => {
  for (const before of ["\x1b[31me", "漢", "abcde", "abcde\r\x1b[4hx"]) {
    const pair = new Pair({ cols: 5, rows: 2 });
    pair.print(before);
    const window = pair.redrawn();
    window.data("\u0301");
    pair.print("\u0301");
    assert.deepEqual(window.state(), pair.original.state());
  }
});

for (const [kind, prefix] of [["plain", ""], ["emulated", "\x1b[2K"]]) {
  Deno.test(`history keeps the last 10,000 ${kind} lines and little more`, () => {
    const pair = new Pair({ cols: 30, rows: 10 });
    pair.print(numbered(25_000, (n) => `${prefix}\x1b[3${n % 8}m${n}\x1b[m ${"x".repeat(n % 40)}`));
    const lines = pair.original.lines();
    assert.deepEqual(pair.redrawn().lines(), lines);
    assert.ok(!pair.screen.isPacked);
    while (!pair.screen.isPacked) pair.screen.packSome();
    assert.deepEqual(pair.screen.text(1e9).split("\n"), lines);
    assert.ok(pair.screen.redraw({ history: true }).length < HISTORY_LINES * 36 + 3 * BLOCK_BYTES);
  });
}

Deno.test("dragging the window's edge loses no history", () => {
  const pair = new Pair({ cols: 30, rows: 20 });
  const line = (n) => `${n} ${"x".repeat(n > 11_900 ? 50 : 10)}`;
  pair.print(numbered(12_000, line));
  for (let step = 0; step < 200; step++) {
    pair.screen.packSome();
    pair.screen.resize({ cols: 10 + step % 30, rows: 15 + step % 11 });
  }
  pair.screen.resize({ cols: 30, rows: 20 });
  pair.print(numbered(2000, line));
  assert.deepEqual(pair.redrawn().lines(), pair.original.lines());
});

Deno.test("an endless line is kept within the limit, and survives a resize", () => {
  const pair = new Pair({ cols: 100, rows: 5 });
  pair.print("0123456789".repeat(300_000) + "end");
  assert.deepEqual(pair.redrawn().lines(), pair.original.lines());
  assert.ok(pair.screen.redraw({ history: true }).length < HISTORY_LINES * 100 + 3 * BLOCK_BYTES);
  pair.screen.resize({ cols: 70, rows: 9 });
  assert.ok(pair.redrawn().lines().join("").endsWith(`${"0123456789".repeat(50_000)}end`));
  assert.equal(pair.redrawn().lines().slice(-9).join("\n"), pair.screen.text());
});

Deno.test("rows full of long links stop at the byte limit", () => {
  const screen = new Screen({ cols: 20, rows: 2 }, {}, () => {});
  const row = new TextEncoder().encode(
    `\x1b]8;;https://example.com/${"a".repeat(4000)}\x07link\r\n`,
  );
  for (let n = 0; n < 2500; n++) screen.write(row);
  const { length } = screen.redraw({ history: true });
  assert.ok(length > MAX_HISTORY_BYTES / 2 && length < MAX_HISTORY_BYTES + 3 * BLOCK_BYTES);
});

Deno.test("ED 3 and RIS clear history, but not ED 3 on the alternate screen", () => {
  for (
    const [erase, left] of [["\x1b[3J", "8\n9"], ["\x1bc", ""], [
      "\x1b[?1049h\x1b[3J\x1b[?1049l",
      "6\n7\n8\n9",
    ]]
  ) {
    const pair = new Pair({ cols: 10, rows: 3 });
    pair.print(numbered(10, String) + erase);
    assert.equal(pair.screen.text(4), left);
  }
});

Deno.test("text gives the screen, or the last rows of history and screen", () => {
  const pair = new Pair({ cols: 5, rows: 4 });
  pair.print("one\r\n\r\nthree33\r\nfour \r\nfive\r\nsix\r\n\r\n");
  assert.equal(pair.screen.text(), "five\nsix");
  assert.equal(pair.screen.text(0), "");
  assert.equal(pair.screen.text(1), "six");
  assert.equal(pair.screen.text(4), "33\nfour\nfive\nsix");
  assert.equal(pair.screen.text(99), "one\n\nthree\n33\nfour\nfive\nsix");
});

Deno.test("rows tell dim text from bright, and keep a no-break space", () => {
  const pair = new Pair({ cols: 20, rows: 2 });
  pair.print("❯\u00a0\x1b[2mTry 漢\x1b[22m\r\n\x1b[2m漢\x1b[mx");
  assert.deepEqual(pair.screen.rows(), [{ text: "❯\u00a0Try 漢", bright: "❯\u00a0" }, {
    text: "漢x",
    bright: "  x",
  }]);
  assert.deepEqual(pair.screen.cursor, { x: 3, y: 1 });
});

Deno.test("no cell takes marks without end, from wide characters that do not fit or from a repeat", () => {
  for (const output of [`a修${"修\u0301".repeat(500)}`, "a修\u0301\x1b[999b"]) {
    const screen = new Screen({ cols: 4, rows: 2 }, { dark: () => true }, () => {});
    screen.write(new TextEncoder().encode(`\x1b[?7l${output}`));
    assert.equal(screen.text(), `a修${"\u0301".repeat(MAX_COMBINING_MARKS)}`);
  }
});
