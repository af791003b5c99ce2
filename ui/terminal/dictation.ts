import type { Terminal } from "@xterm/xterm";

/** For a screen reader, xterm.js drops text that comes with no key, as dictation and emoji do. */
export function acceptDictation(xterm: Terminal): void {
  const { _core: core } = xterm as unknown as { _core: { _keyDownSeen: boolean } };
  xterm.textarea!.addEventListener("input", (event) => {
    const { data, inputType } = event as InputEvent;
    const isDropped = xterm.options.screenReaderMode && !core._keyDownSeen;
    if (isDropped && data && inputType === "insertText") xterm.input(data);
  });
}
