import type { IModes, Terminal as Xterm } from "@xterm/headless";
import { ByteBuffer } from "./byte_buffer.ts";
import { CELL_WORDS, COLOUR, CONTENT, TAB_WIDTH } from "./cell.ts";
import type { History } from "./history.ts";
import { changePen, DEFAULT_PEN, eraser } from "./pen.ts";
import { writeJoint, writeRow } from "./row_writer.ts";
import {
  cellsOf,
  type Emulator,
  type HiddenState,
  type Line,
  type Page,
  penAt,
} from "./xterm_internals.ts";

const PRIVATE_MODES: [keyof IModes, number][] = [
  ["applicationCursorKeysMode", 1],
  ["reverseWraparoundMode", 45],
  ["applicationKeypadMode", 66],
  ["sendFocusMode", 1004],
  ["bracketedPasteMode", 2004],
];
const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODING = { DEFAULT: 0, SGR: 1006, SGR_PIXELS: 1016 };
const STEADY_CURSOR = { block: 2, underline: 4, bar: 6 };
const DESIGNATE = ["\x1b(", "\x1b)", "\x1b*", "\x1b+"];
const INVOKE = ["", "\x0e", "\x1bn", "\x1bo"];

/** The output that brings a freshly reset xterm.js to the state of `emulator`. It holds no query. */
export function redraw(emulator: Emulator, history: History, isWhole: boolean): Uint8Array {
  const out = new ByteBuffer();
  const state = emulator.hiddenState();
  const { modes } = emulator.xterm;

  // As one synchronized update, so that the viewer spends no frames on the history going by.
  out.ascii("\x1b[?2026h");
  history.writeTo(out, state.normal.lines[0], isWhole);
  writePage(out, state.normal);
  if (state.alternate) {
    // Mode 1049 would overwrite the saved cursor. The program can still leave with it.
    out.ascii("\x1b[?47h\x1b[H");
    writePage(out, state.alternate);
  }
  const page = state.alternate ?? state.normal;
  const { x, y } = page.cursor;
  const line = page.lines[y];
  const row = modes.originMode ? Math.max(0, y - page.region.top) : y;
  if (modes.originMode) out.ascii("\x1b[?6h");

  const { slots, slot, inUse } = state.charsets;
  const charsets = slots.map((name, i) => DESIGNATE[i] + name).join("") + INVOKE[slot];
  // Only restoring the cursor puts a set in use without a slot, and that moves the cursor.
  const restored = inUse !== slots[slot];
  if (restored) out.ascii(`${charsets}\x1b8\x1b[m`);
  if (x < line.length) out.ascii(moveTo(x, row));
  else reprintLastCell(out, line, row);
  if (!restored) out.ascii(charsets);

  out.ascii("\x1b[?2026l");
  writeModes(out, emulator.xterm, state);
  changePen(out, DEFAULT_PEN, state.pen);

  // A combining mark or REP may come next, and needs its character to be the last thing printed.
  const start = x - state.joinWidth;
  const text = start < x ? textAt(line, start, state.joinWidth) : "";
  if (text) out.text(moveTo(start, row) + (modes.insertMode ? `\x1b[${x - start}P` : "") + text);
  return out.take();
}

/** The character at `x` if it has this width, else nothing. */
function textAt(line: Line, x: number, width: number): string {
  return cellsOf(line)[x * CELL_WORDS] >> CONTENT.widthShift === width ? line.getString(x) : "";
}

function moveTo(x: number, y: number): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

/** Printing every row also scrolls all that came before into the viewer's scrollback. */
function writePage(out: ByteBuffer, { lines, tabs, saved, region }: Page): void {
  lines.forEach((line, y) => {
    const remainder = writeRow(out, line);
    if (y + 1 < lines.length) writeJoint(out, remainder, lines[y + 1]);
  });
  lines.forEach((line, y) => eraseEmptyCells(out, line, y));

  const usual = tabs.length === Math.ceil(lines[0].length / TAB_WIDTH) &&
    tabs.every((x) => x % TAB_WIDTH === 0);
  if (!usual) out.ascii(`\x1b[3g${tabs.map((x) => `${moveTo(x, 0)}\x1bH`).join("")}`);

  changePen(out, DEFAULT_PEN, saved.pen);
  out.ascii(`${moveTo(saved.x, saved.y)}\x1b(${saved.charset}\x1b7\x1b(B`);
  changePen(out, saved.pen, DEFAULT_PEN);
  out.ascii(`\x1b[${region.top + 1};${region.bottom + 1}r`);
}

/** `writeRow` prints spaces for empty cells, but the two reflow differently. */
function eraseEmptyCells(out: ByteBuffer, line: Line, y: number): void {
  const cells = cellsOf(line);
  const isEmpty = (x: number): boolean => cells[x * CELL_WORDS] === 1 << CONTENT.widthShift;
  const background = (x: number): number => cells[x * CELL_WORDS + 2] & COLOUR.all;
  let pen = DEFAULT_PEN;
  for (let x = 0; x < line.length;) {
    const start = x++;
    if (cells[start * CELL_WORDS] >> CONTENT.widthShift === 2) x++;
    if (!isEmpty(start)) continue;
    while (x < line.length && isEmpty(x) && background(x) === background(start)) x++;
    pen = changePen(out, pen, eraser(background(start)));
    out.ascii(`${moveTo(start, y)}\x1b[${x - start}X`);
  }
  changePen(out, pen, DEFAULT_PEN);
}

/** Only printing in the last column leaves the cursor about to wrap. */
function reprintLastCell(out: ByteBuffer, line: Line, row: number): void {
  const cells = cellsOf(line);
  const last = line.length - 1;
  const x = textAt(line, last - 1, 2) ? last - 1 : last;
  const text = textAt(line, x, line.length - x);
  const pen = changePen(
    out,
    DEFAULT_PEN,
    text ? penAt(line, x) : eraser(cells[x * CELL_WORDS + 2]),
  );
  out.text(moveTo(x, row) + (text || " ".repeat(line.length - x)));
  changePen(out, pen, DEFAULT_PEN);
}

function writeModes(out: ByteBuffer, xterm: Xterm, { cursor, mouseEncoding }: HiddenState): void {
  const { modes, options } = xterm;
  const set = [
    ...PRIVATE_MODES.map(([name, mode]) => modes[name] ? mode : 0),
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODING[mouseEncoding],
    options.cursorBlink ? 12 : 0,
  ];
  for (const mode of set) if (mode !== 0) out.ascii(`\x1b[?${mode}h`);
  if (!modes.wraparoundMode) out.ascii("\x1b[?7l");
  if (modes.insertMode) out.ascii("\x1b[4h");
  // A reset in xterm.js leaves these two as they were.
  out.ascii(`\x1b[20${options.convertEol ? "h" : "l"}\x1b[?25${cursor.hidden ? "l" : "h"}`);
  if (cursor.style) out.ascii(`\x1b[${STEADY_CURSOR[cursor.style] - (cursor.blinks ? 1 : 0)} q`);
}
