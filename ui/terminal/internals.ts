/** What a quick redraw needs of xterm.js 6.0.0 beyond its public interface. */
import type { Terminal } from "@xterm/xterm";

type Cell = [x: number, y: number] | undefined;

interface Core {
  _inputHandler: { parse(bytes: Uint8Array): void };
  _writeBuffer: { handleUserInput(): void };
  _bufferService: { scrollLines(rows: number): void };
  _renderService: { _handleIntersectionChange(entry: { isIntersecting: boolean }): void };
  _selectionService: {
    _model: { selectionStart: Cell; selectionEnd: Cell };
    clearSelection(): void;
    refresh(): void;
  };
}

const coreOf = (xterm: Terminal) => (xterm as unknown as { _core: Core })._core;

/** Takes output before it returns, ahead of any that `write` has queued. */
export function parseNow(xterm: Terminal, bytes: Uint8Array): void {
  coreOf(xterm)._inputHandler.parse(bytes);
}

/** The next `write` does not wait for a timer. */
export function hurryNextWrite(xterm: Terminal): void {
  coreOf(xterm)._writeBuffer.handleUserInput();
}

/** By itself xterm.js learns this only after a frame, and so would draw a frame late. */
export function setInSight(xterm: Terminal, isIntersecting: boolean): void {
  coreOf(xterm)._renderService._handleIntersectionChange({ isIntersecting });
}

/**
 * Runs `redraw`, which must draw the same rows under more history. The view and the selection stay
 * on their rows, and a drag that is selecting goes on.
 */
export function keepingPlace(xterm: Terminal, redraw: () => void): void {
  const { _bufferService: view, _selectionService: selection } = coreOf(xterm);
  const { _model: model, clearSelection } = selection;
  const { baseY, viewportY } = xterm.buffer.active;
  const ends = [model.selectionStart, model.selectionEnd];
  model.selectionStart = model.selectionEnd = undefined;
  selection.clearSelection = () => {};
  try {
    redraw();
  } finally {
    selection.clearSelection = clearSelection;
  }
  const added = xterm.buffer.active.baseY - baseY;
  [model.selectionStart, model.selectionEnd] = ends.map((cell): Cell =>
    cell && [cell[0], Math.max(0, cell[1] + added)]
  );
  view.scrollLines(viewportY - baseY);
  selection.refresh();
}
