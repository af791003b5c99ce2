/** Real programs' output leaves the same screen and history as in an unmodified xterm.js. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Pty } from "../lib/core/terminal/pty.ts";
import { Pair } from "../lib/core/terminal/testing/pair.ts";
import { recordClaude } from "./support/recording.ts";
import { ROOT } from "./support/world.ts";

const SIZE = { cols: 120, rows: 36 };
const CUTS = [4095, 1, 700, 4095, 33];

Deno.test({
  name: "Claude Code's frames",
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const { start, frames } = await recordClaude();
  const pair = new Pair(SIZE);
  pair.print(start);
  for (const frame of frames.toString().split(/(?<=\[\?2026l)/)) {
    pair.print(Buffer.from(frame), CUTS);
    pair.assertSame();
  }
  assert.match(pair.screen.text(), /Finished3/);
});

Deno.test("coloured output of git, grep and ls, most of which takes the fast path", async () => {
  const commands = [
    "git --no-pager diff --no-index --color --color-words lib/core/terminal/screen.ts lib/core/terminal/history.ts",
    "git --no-pager diff --no-index --color lib/core/terminal/framer.ts lib/core/terminal/redraw.ts",
    "grep --color=always -rn import lib/core/terminal",
    "ls --color=always -lR ui",
  ];
  const chunks = [];
  const program = { file: "/bin/sh", args: ["-c", commands.join(";")], cwd: ROOT };
  await new Pty({ ...program, env: { PATH: "/usr/bin:/bin" } }, SIZE, {
    data: (bytes) => chunks.push(bytes.slice()),
    pause() {},
  }).exited;
  const pair = new Pair(SIZE);
  pair.print(Buffer.concat(chunks), CUTS);
  assert.ok(pair.assertSame().lines().length > 500);
});
