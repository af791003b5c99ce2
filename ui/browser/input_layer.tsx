import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isMac } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { isComposing } from "../parts/keystroke.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { keyInput } from "./key_input.ts";
import { paste, sendInput } from "./take_over.ts";
import type { PageSize } from "./use_frames.ts";

const BUTTONS: Record<number, "left" | "right"> = { 0: "left", 2: "right" };
const MAX_CLICKS = 3;
const LINE_PIXELS = 40;

/** Lies over the page's picture after a take-over, and passes on the mouse and the keys. */
export function InputLayer({ id, size }: { id: string; size: PageSize }): JSX.Element {
  const layer = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const held = useRef<"none" | "left" | "right">("none");
  /** Where an input method shows its text: at the last click, which is likely the caret. */
  const [caret, setCaret] = useState({ left: "0%", top: "0%" });
  usePageFocus(() => {
    if (!document.activeElement?.matches(".browser-address input")) field.current?.focus();
  });

  const pointOf = ({ clientX, clientY }: MouseEvent) => {
    const { x, y, width, height } = layer.current!.getBoundingClientRect();
    const within = (share: number) => Math.max(0, Math.min(1, share));
    return {
      x: within((clientX - x) / width) * size.width,
      y: within((clientY - y) / height) * size.height,
    };
  };

  const sendMouse = (type: "move" | "down" | "up", event: MouseEvent) => {
    const { altKey, ctrlKey, metaKey, shiftKey, detail } = event;
    sendInput(id, {
      input: "mouse",
      type,
      ...pointOf(event),
      button: held.current,
      clicks: type === "move" ? 0 : Math.max(1, Math.min(MAX_CLICKS, detail)),
      modifiers: +altKey + 2 * +ctrlKey + 4 * +metaKey + 8 * +shiftKey,
    });
  };

  const onMouseDown = (event: MouseEvent) => {
    // This also keeps a middle click from pasting the selection into the field.
    event.preventDefault();
    field.current!.focus({ preventScroll: true });
    if (!BUTTONS[event.button] || held.current !== "none") return;
    const { x, y } = pointOf(event);
    setCaret({ left: `${100 * x / size.width}%`, top: `${100 * y / size.height}%` });
    held.current = BUTTONS[event.button];
    sendMouse("down", event);
  };

  const onMouseUp = (event: MouseEvent) => {
    event.preventDefault();
    if (held.current !== BUTTONS[event.button]) return;
    sendMouse("up", event);
    held.current = "none";
  };

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const unit = [1, LINE_PIXELS, size.height][event.deltaMode];
    const [right, down] = [event.deltaX * unit, event.deltaY * unit];
    sendInput(id, { input: "wheel", ...pointOf(event), right, down });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const input = isComposing(event) ? null : keyInput(event, isMac.value);
    if (input === null) return;
    event.preventDefault();
    if (input === "paste") paste(id);
    else if (input === "copy") note("Nothing can be copied out of an agent's browser.");
    else sendInput(id, { input: "key", key: input.chord });
  };

  const sendText = () => {
    const text = field.current!.value;
    field.current!.value = "";
    if (text) paste(id, text);
  };
  // Preact cannot tell this event's name from a property, since elements have none for it.
  useLayoutEffect(() => field.current!.addEventListener("compositionend", sendText), []);

  return (
    <div
      ref={layer}
      class="browser-input"
      // A drag that leaves the picture must still end in the page.
      onPointerDown={({ pointerId }) => layer.current!.setPointerCapture(pointerId)}
      onMouseDown={onMouseDown}
      onMouseMove={(event) => sendMouse("move", event)}
      onMouseUp={onMouseUp}
      onWheel={onWheel}
    >
      <textarea
        ref={field}
        aria-label="Keys for the page"
        placeholder=" "
        rows={1}
        style={caret}
        spellcheck={false}
        autocapitalize="off"
        onKeyDown={onKeyDown}
        onInput={(event) => event.isComposing || sendText()}
        onPaste={(event) => {
          event.preventDefault();
          paste(id, event.clipboardData?.getData("text/plain") ?? "");
        }}
      />
    </div>
  );
}
