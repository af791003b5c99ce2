import type { Terminal } from "@xterm/xterm";

interface Internals {
  _core: {
    _unprocessedDeadKey: boolean;
    _compositionHelper: {
      _isComposing: boolean;
      _isSendingComposition: boolean;
      _handleAnyTextareaChanges(): void;
    };
  };
}

const DELETE = "\x7f";

/**
 * Sends the text that reaches the terminal's field by neither a key's event nor a composition: from
 * dictation, the emoji picker, or an input method that commits at once. xterm.js 6.0.0 guesses at
 * it from the keys that are down. WKWebView sends `input` before `keydown`, so it guesses wrong.
 */
export function takeTypedText(xterm: Terminal): void {
  const { _core: core } = xterm as unknown as Internals;
  const composition = core._compositionHelper;
  const field = xterm.textarea!;
  // Above the field, so that these come before xterm.js's own listeners.
  const listen = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ) => xterm.element!.addEventListener(type, handle, true);
  composition._handleAnyTextareaChanges = () => {};

  /** A key that xterm.js has sent. Unless it was cancelled, its text reaches the field too. */
  let sent: KeyboardEvent | null = null;
  let before = "";
  xterm.onKey(({ domEvent }) => sent = domEvent);
  for (const type of ["keydown", "keyup", "blur"] as const) listen(type, () => sent = null);
  listen("beforeinput", () => before = field.value);

  listen("input", (event) => {
    event.stopPropagation();
    const isEcho = sent !== null && !sent.defaultPrevented;
    sent = null;
    if (isEcho || composition._isComposing || composition._isSendingComposition) return;
    const keys = keysFor(event as InputEvent, { before, after: field.value });
    if (!keys) return;
    core._unprocessedDeadKey = false;
    xterm.input(keys);
  });

  // WebKitGTK ends a composition that it never began, and xterm.js would send older text again.
  let isComposing = false;
  listen("compositionstart", () => isComposing = true);
  listen("compositionend", (event) => {
    if (!isComposing) event.stopPropagation();
    isComposing = false;
    // After AltGr or a dead key, xterm.js leaves the next key to the browser. If a composition has
    // already taken that key, the one after it would be lost.
    core._unprocessedDeadKey = false;
  });

  // After a dead key that combines with nothing, WKWebView names both characters in one key, and
  // gives the code of the first, which the composition has sent. The second comes as `input`.
  listen("keypress", (event) => {
    const [first, second] = event.key;
    if (second && first.charCodeAt(0) === event.charCode) event.stopPropagation();
  });
}

function keysFor(
  { inputType, data }: InputEvent,
  { before, after }: { before: string; after: string },
): string | null {
  if (inputType === "insertText" || inputType === "insertFromComposition") return data;
  if (inputType === "deleteContentBackward") return DELETE;
  if (inputType !== "insertReplacementText") return null;
  // Korean input builds each syllable by replacing the last one.
  const [old, now] = [[...before], [...after]];
  const differs = old.findIndex((letter, i) => letter !== now[i]);
  const kept = differs === -1 ? old.length : differs;
  return DELETE.repeat(old.length - kept) + now.slice(kept).join("");
}
