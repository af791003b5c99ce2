import type { Terminal } from "@xterm/xterm";

interface Internals {
  _core: {
    _inputHandler: { eraseInDisplay(args: { params: number[] }, selective: boolean): void };
  };
}

const ERASE_ABOVE = 1;
const ERASE_ALL = 2;

/**
 * In the last cell of the screen, xterm.js 6.0.0 looks for a row below for ED 1, throws, and draws
 * nothing more. From there ED 1 covers the whole screen, so ED 2 does the same job.
 */
export function guardErase(xterm: Terminal): void {
  for (const prefix of [undefined, "?"]) {
    xterm.parser.registerCsiHandler({ prefix, final: "J" }, ([what]) => {
      const { cursorX, cursorY } = xterm.buffer.active;
      if (what !== ERASE_ABOVE || cursorX < xterm.cols - 1 || cursorY < xterm.rows - 1) {
        return false;
      }
      const { _inputHandler } = (xterm as unknown as Internals)._core;
      _inputHandler.eraseInDisplay({ params: [ERASE_ALL] }, prefix === "?");
      return true;
    });
  }
}
