/** For the daemon's emulator and the window's, which must agree. */

/** Zero-width characters in a row, and in one cell. Later ones are dropped. */
export const MAX_COMBINING_MARKS = 32;

interface Line {
  getString(x: number): string;
  addCodepointToCell(x: number, code: number, width: number): void;
}

const capped = new WeakSet<Line>();

/**
 * With wrapping off, xterm.js adds the marks of each wide character that does not fit to one cell,
 * without end. This changes the class of its rows, which all its terminals share.
 */
export function capMarks(xterm: object): void {
  const { _core } = xterm as { _core: { buffer: { lines: { get(y: number): Line } } } };
  const rows: Line = Object.getPrototypeOf(_core.buffer.lines.get(0));
  if (capped.has(rows)) return;
  capped.add(rows);
  const add = rows.addCodepointToCell;
  rows.addCodepointToCell = function (x, code, width) {
    const text = this.getString(x);
    const isFull = text.length > MAX_COMBINING_MARKS && [...text].length > MAX_COMBINING_MARKS;
    if (!isFull) add.call(this, x, code, width);
  };
}
