import type { ByteBuffer } from "./byte_buffer.ts";
import { BG, CELL_WORDS, COLOUR, CONTENT } from "./cell.ts";
import { changePen, DEFAULT_PEN, eraser } from "./pen.ts";
import { cellsOf, type Line, penAt } from "./xterm_internals.ts";

/** What is left of a row after its last character: so many blank cells, in this background. */
export interface Remainder {
  cells: number;
  bg: number;
}

const SPACE = 0x20;
const NARROW = 1 << CONTENT.widthShift;

/**
 * Writes what leads from the end of one row to `next`: a line break, or for a wrapped row the
 * spaces that make the terminal wrap by itself. So the rows reflow at any other width.
 */
export function writeJoint(out: ByteBuffer, remainder: Remainder, next: Line): void {
  if (!next.isWrapped) return out.ascii("\r\n");
  // A wide character leaves the last column empty, and that gap is not part of the line.
  const [content, , bg] = cellsOf(next);
  const hasGap = content >> CONTENT.widthShift === 2 && (bg & COLOUR.all) === remainder.bg;
  const spaces = remainder.cells - (hasGap ? 1 : 0);
  if (spaces <= 0) return;
  const pen = changePen(out, DEFAULT_PEN, eraser(remainder.bg));
  out.ascii(" ".repeat(spaces));
  changePen(out, pen, DEFAULT_PEN);
}

/** Writes one row as text and SGR sequences, from the default pen and back to it. */
export function writeRow(out: ByteBuffer, line: Line): Remainder {
  const cells = cellsOf(line);
  const cols = line.length;
  const restBg = cells[cols * CELL_WORDS - 1] & COLOUR.all;
  // A row counts as wrapped only once a character lands on it.
  const end = Math.max(textEnd(cells, cols, restBg), line.isWrapped ? 1 : 0);
  let pen = DEFAULT_PEN;
  let backgrounds = restBg;
  let x = 0;
  while (x < end) {
    backgrounds |= cells[x * CELL_WORDS + 2] & COLOUR.all;
    const content = cells[x * CELL_WORDS];
    const width = content >> CONTENT.widthShift;
    const fits = x + width <= cols && (width > 0 || x > 0 || !line.isWrapped);
    if (!(content & CONTENT.any) || !fits) {
      pen = changePen(out, pen, eraser(cells[x++ * CELL_WORDS + 2]));
      out.codePoint(SPACE);
      continue;
    }
    pen = changePen(out, pen, penAt(line, x));
    // A mark with a cell of its own must not join the character before it. A lone ST parts them.
    if (width === 0) out.ascii("\x1b\\");
    if (content & CONTENT.combined) out.text(line.getString(x));
    else out.codePoint(content & CONTENT.code);
    x = width === 1 ? copyAscii(out, cells, x, end) : x + (width || 1);
  }
  // Wrapping, at this width or another, fills a row with its first character's background.
  if (x < cols && (backgrounds !== 0 || line.isWrapped)) {
    pen = changePen(out, pen, eraser(restBg));
    out.ascii("\x1b[K");
  }
  changePen(out, pen, DEFAULT_PEN);
  return { cells: cols - x, bg: restBg };
}

/** The column from which every cell is empty and has the background `bg`. */
function textEnd(cells: Uint32Array, cols: number, bg: number): number {
  let at = (cols - 1) * CELL_WORDS;
  while (at >= 0 && !(cells[at] & CONTENT.any) && (cells[at + 2] & COLOUR.all) === bg) {
    at -= CELL_WORDS;
  }
  return at / CELL_WORDS + 1;
}

/** Writes the ASCII cells that follow column `x` in the same pen, and returns the next column. */
function copyAscii(out: ByteBuffer, cells: Uint32Array, x: number, end: number): number {
  const fg = cells[x * CELL_WORDS + 1];
  const bg = cells[x * CELL_WORDS + 2];
  if (bg & BG.extended) return x + 1;
  const bytes = out.reserve(end - x);
  let length = out.length;
  for (x++; x < end; x++) {
    const at = x * CELL_WORDS;
    const code = cells[at] ^ NARROW;
    if (code < SPACE || code > 0x7e || cells[at + 1] !== fg || cells[at + 2] !== bg) break;
    bytes[length++] = code;
  }
  out.length = length;
  return x;
}
