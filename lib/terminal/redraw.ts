import type { IModes } from "@xterm/headless";
import { ByteBuffer } from "./byte_buffer.ts";
import type { History } from "./history.ts";
import { changePen, DEFAULT_PEN, eraser } from "./pen.ts";
import { writeJoint, writeRow } from "./row_writer.ts";
import {
  CELL_WORDS,
  cellsOf,
  COLOUR,
  CONTENT,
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
const TAB_WIDTH = 8;

/** The output that brings a freshly reset xterm.js to the state of `emulator`. It holds no query. */
export function redraw(emulator: Emulator, history: History | null): Uint8Array {
  const out = new ByteBuffer();
  const state = emulator.hiddenState();
  const { modes, options } = emulator.xterm;

  history?.writeTo(out, state.normal.lines[0]);
  writePage(out, state.normal);
  if (state.alternate) {
    // Mode 1049 would overwrite the saved cursor. The program can still leave with it.
    out.ascii("\x1b[?47h\x1b[H");
    writePage(out, state.alternate);
  }
  writeCharsets(out, state.charsets);

  const page = state.alternate ?? state.normal;
  const { x, y } = page.cursor;
  const line = page.lines[y];
  const row = modes.originMode ? Math.max(0, y - page.region.top) : y;
  if (modes.originMode) out.ascii("\x1b[?6h");
  if (x < line.length) out.ascii(moveTo(x, row));
  else reprintLastCell(out, line, row);

  writeModes(out, modes, state);
  if (options.cursorBlink) out.ascii("\x1b[?12h");
  // A reset in xterm.js leaves these two as they were.
  out.ascii(`\x1b[20${options.convertEol ? "h" : "l"}\x1b[?25${state.cursor.hidden ? "l" : "h"}`);
  changePen(out, DEFAULT_PEN, state.pen);

  // A combining mark or REP may come next, and needs its character to be the last thing printed.
  const start = x - state.joinWidth;
  if (
    start < x && start >= 0 &&
    cellsOf(line)[start * CELL_WORDS] >> CONTENT.widthShift === state.joinWidth &&
    line.getString(start)
  ) {
    out.ascii(moveTo(start, row) + (modes.insertMode ? `\x1b[${state.joinWidth}P` : ""));
    out.text(line.getString(start));
  }
  return out.take();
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
  const x = cells[(last - 1) * CELL_WORDS] >> CONTENT.widthShift === 2 ? last - 1 : last;
  const text = cells[x * CELL_WORDS] >> CONTENT.widthShift === line.length - x
    ? line.getString(x)
    : "";
  const pen = changePen(
    out,
    DEFAULT_PEN,
    text ? penAt(line, x) : eraser(cells[x * CELL_WORDS + 2]),
  );
  out.text(moveTo(x, row) + (text || " ".repeat(line.length - x)));
  changePen(out, pen, DEFAULT_PEN);
}

function writeCharsets(out: ByteBuffer, { slots, slot, inUse }: HiddenState["charsets"]): void {
  slots.forEach((name, i) => name === "B" || out.ascii(DESIGNATE[i] + name));
  out.ascii(INVOKE[slot]);
  // Restoring the cursor is the one thing that puts a set in use without a slot.
  if (inUse !== slots[slot]) out.ascii("\x1b8\x1b[m");
}

function writeModes(out: ByteBuffer, modes: IModes, { cursor, mouseEncoding }: HiddenState): void {
  const set = [
    ...PRIVATE_MODES.map(([name, mode]) => modes[name] ? mode : 0),
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODING[mouseEncoding],
  ];
  for (const mode of set) if (mode !== 0) out.ascii(`\x1b[?${mode}h`);
  if (!modes.wraparoundMode) out.ascii("\x1b[?7l");
  if (modes.insertMode) out.ascii("\x1b[4h");
  if (cursor.style) out.ascii(`\x1b[${STEADY_CURSOR[cursor.style] - (cursor.blinks ? 1 : 0)} q`);
}
