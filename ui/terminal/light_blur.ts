import type { Terminal } from "@xterm/xterm";

interface Internals {
  _core: { _renderService: { _renderer: { value: { handleBlur(): void } } } };
}

/**
 * xterm.js 6.0.0 builds every row anew when it loses the keyboard, and each switch of agents would
 * wait for their layout. Only a selection needs that: the cursor's row is drawn again anyway.
 */
export function lightenBlur(xterm: Terminal): void {
  const renderer = (xterm as unknown as Internals)._core._renderService._renderer.value;
  const redrawAll = renderer.handleBlur.bind(renderer);
  renderer.handleBlur = () => {
    if (xterm.hasSelection()) redrawAll();
    else xterm.element!.querySelector(".xterm-rows")!.classList.remove("xterm-focus");
  };
}
