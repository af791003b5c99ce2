/** Keeps the same lines in view while a terminal is resized or redrawn. */
import type { IBuffer, Terminal } from "@xterm/xterm";

/** Enough text to tell one place in a log from another. */
const ANCHOR_LINES = 4;

/** The first lines in view, unwrapped, so that they can be found again at any width. */
export type Anchor = string[];

export function isScrolledUp({ buffer }: Terminal): boolean {
  return buffer.active.viewportY < buffer.active.baseY;
}

export function anchorOf(xterm: Terminal): Anchor | null {
  if (!isScrolledUp(xterm)) return null;
  const buffer = xterm.buffer.active;
  const anchor: Anchor = [];
  for (const { text } of linesFrom(buffer, startOfLine(buffer, buffer.viewportY))) {
    if (anchor.push(text) === ANCHOR_LINES) break;
  }
  return anchor;
}

/** Does nothing if the lines are not in the buffer. */
export function scrollToAnchor(xterm: Terminal, anchor: Anchor): void {
  const lines = [...linesFrom(xterm.buffer.active, 0)];
  const found = lines.findLast((_, at) => anchor.every((text, i) => lines[at + i]?.text === text));
  if (found) holdRow(xterm, found.row)();
}

/** Runs `resize`, which rewraps lines, and then brings the top line back. */
export function keepingScroll(xterm: Terminal, resize: () => void): void {
  const buffer = xterm.buffer.active;
  const restore = isScrolledUp(xterm)
    ? holdRow(xterm, startOfLine(buffer, buffer.viewportY))
    : () => settle(xterm, () => xterm.buffer.active.baseY);
  resize();
  restore();
}

/** Marks a row, wherever it moves. The result scrolls to it. */
function holdRow(xterm: Terminal, row: number): () => void {
  const buffer = xterm.buffer.active;
  const marker = xterm.registerMarker(row - buffer.baseY - buffer.cursorY);
  return () => settle(xterm, () => Math.max(0, marker.line), () => marker.dispose());
}

/**
 * xterm.js scrolls by moving its scrollbar, which learns of a new size only with the next frame.
 * Until then a move can miss, and the miss is what brings the two back in step.
 */
function settle(xterm: Terminal, row: () => number, done?: () => void): void {
  const scroll = () => {
    for (let tries = 0; tries < 3; tries++) xterm.scrollToLine(row());
  };
  scroll();
  requestAnimationFrame(() => {
    // Its terminal may have been closed meanwhile.
    if (xterm.element?.isConnected) {
      xterm.scrollLines(-1);
      scroll();
    }
    done?.();
  });
}

function startOfLine(buffer: IBuffer, row: number): number {
  while (row > 0 && buffer.getLine(row)?.isWrapped) row--;
  return row;
}

function* linesFrom(buffer: IBuffer, first: number): Generator<{ row: number; text: string }> {
  for (let row = first; row < buffer.length;) {
    const start = row;
    let text = "";
    do text += buffer.getLine(row++)!.translateToString(true); while (
      buffer.getLine(row)?.isWrapped
    );
    yield { row: start, text };
  }
}
