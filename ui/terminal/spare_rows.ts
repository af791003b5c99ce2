import type { Terminal } from "@xterm/xterm";

type Cell = [x: number, y: number] | undefined;

type Measure = (text: string, bold: boolean | number, italic: boolean | number) => number;

interface Renderer {
  _widthCache: { get: Measure };
  handleBlur(): void;
  handleSelectionChanged(start: Cell, end: Cell, isColumns: boolean): void;
}

interface Internals {
  _core: { _renderService: { _renderer: { value: Renderer } } };
}

/**
 * When it draws with elements, xterm.js 6.0.0 builds every row anew as it loses the keyboard, and
 * once more at each scroll, even while hidden. Only a selection needs either.
 */
export function spareRows(xterm: Terminal): void {
  const renderer = (xterm as unknown as Internals)._core._renderService._renderer.value;
  renderer._widthCache.get = sparing(renderer._widthCache.get.bind(renderer._widthCache));
  const drawBlurred = renderer.handleBlur.bind(renderer);
  const drawSelection = renderer.handleSelectionChanged.bind(renderer);
  let hasSelection = false;
  renderer.handleBlur = () => {
    if (hasSelection) drawBlurred();
    else xterm.element!.querySelector(".xterm-rows")!.classList.remove("xterm-focus");
  };
  renderer.handleSelectionChanged = (start, end, isColumns) => {
    const hadSelection = hasSelection;
    // `start` cannot tell: a click leaves one, and a resize passes that of a cleared selection.
    hasSelection = xterm.hasSelection();
    if (hasSelection) drawSelection(start, end, isColumns);
    else if (hadSelection) drawSelection(undefined, undefined, false);
  };
}

/** It also lays out the page to measure each new character. In a fixed font, one serves for ASCII. */
function sparing(measure: Measure): Measure {
  return (text, bold, italic) => {
    const isAscii = text.length === 1 && text >= " " && text <= "~";
    if (!isAscii) return measure(text, bold, italic);
    const width = measure("W", bold, italic);
    return width === measure("i", bold, italic) ? width : measure(text, bold, italic);
  };
}
