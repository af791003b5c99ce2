import assert from "node:assert/strict";
import { VERSION } from "../../base/version.ts";
import { silenceQueries } from "./queries.ts";
import { Screen } from "./screen.ts";
import { Window } from "./testing/window.ts";

const ANSWERS = [
  ["\x1b[c", "\x1b[?1;2c"],
  ["\x1b[>c", "\x1b[>0;276;0c"],
  ["\x1b[=c", "\x1bP!|00000000\x1b\\"],
  ["\x1b[>0q", `\x1bP>|Pond ${VERSION}\x1b\\`],
  ["\x1b[5n", "\x1b[0n"],
  ["\x1b[3;7H\x1b[6n", "\x1b[3;7R"],
  ["\x1b[?6n", "\x1b[?1;1R"],
  ["\x1b[?996n", "\x1b[?997;1n"],
  ["\x1b[4$p", "\x1b[4;2$y"],
  ["\x1b[?2004h\x1b[?2004$p", "\x1b[?2004;1$y"],
  ["\x1b[?2026$p", "\x1b[?2026;2$y"],
  ["\x1bP$qr\x1b\\", "\x1bP1$r1;24r\x1b\\"],
  ["\x1b[18t", "\x1b[8;24;80t"],
  ["\x1b]11;?\x07", "\x1b]11;rgb:1414/1717/1c1c\x1b\\"],
  ["\x1b]10;red;?\x1b\\", "\x1b]11;rgb:1414/1717/1c1c\x1b\\"],
  [
    "\x1b]4;67;?;1;red;255;?;256;?\x07",
    "\x1b]4;67;rgb:5f5f/8787/afaf\x1b\\\x1b]4;255;rgb:eeee/eeee/eeee\x1b\\",
  ],
  // The kitty keyboard, the clipboard and the title get no answer.
  ["\x1b[?u\x1b]52;c;?\x07\x1b[21t", ""],
];

function answersTo(output, answerers = {}) {
  let answers = "";
  new Screen({ cols: 80, rows: 24 }, answerers, (text) => answers += text).write(
    new TextEncoder().encode(output),
  );
  return answers;
}

Deno.test("the daemon answers each query once", () => {
  for (const [query, answer] of ANSWERS) assert.equal(answersTo(query), answer);
});

Deno.test("a silenced window answers none, and still draws and sends keys", () => {
  const window = new Window();
  window.xterm.options.windowOptions = { getWinSizeChars: true };
  window.xterm._core._inputHandler.onColor(() => window.replies += "a colour");
  silenceQueries(window.xterm);
  window.data(`${ANSWERS.map(([query]) => query).join("")}\x1b[Hdrawn`);
  window.xterm.input("k");
  assert.equal(window.replies, "k");
  assert.deepEqual(window.lines(), ["drawn"]);
});

Deno.test("colour answers follow the theme", () => {
  assert.equal(
    answersTo("\x1b]11;?\x07\x1b[?996n", { dark: () => false }),
    "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?997;2n",
  );
});

Deno.test("an OSC handler's answer keeps its place among the others", () => {
  const seen = [];
  const osc = { 7501: (payload) => payload === "?" ? "yes" : void seen.push(payload) };
  assert.equal(
    answersTo("\x1b[5n\x1b]7501;?\x1b\\\x1b[c\x1b]7501;state=idle\x07", { osc }),
    "\x1b[0nyes\x1b[?1;2c",
  );
  assert.deepEqual(seen, ["state=idle"]);
});

Deno.test("a cursor query after a flood of plain lines sees all of them", () => {
  assert.equal(answersTo(`\x1b[24H${"line\r\n".repeat(5000)}ab\x1b[6n`), "\x1b[24;3R");
});
