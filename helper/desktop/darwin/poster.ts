/** Posts Quartz events. Numbers are from CGEventTypes.h. Not yet run on macOS. */
import { refusal } from "../../../lib/features/computer/refusals.ts";
import type { Point } from "../../geometry.ts";
import { type Chord, isNamed } from "../../keys.ts";
import type { Input, Window } from "../desktop.ts";
import { cg } from "./frameworks.ts";
import { FLAGS, KEY_CODES, keyFor } from "./keymap.ts";
import { floatsOf, owned, utf16 } from "./values.ts";

const kCGEventSourceStatePrivate = -1;
const kCGHIDEventTap = 0;
const kCGScrollEventUnitLine = 1;
const MOUSE_MOVED = 5;
const BUTTONS = { left: { number: 0, down: 1, up: 2 }, right: { number: 1, down: 3, up: 4 } };
const DRAG_EVENTS = { start: 1, move: 6, end: 2 };
const FIELDS = { clickState: 1, windowUnderPointer: 91, windowThatCanHandle: 92 };

/** A source of its own, so that the keys which the user holds do not mix with an agent's. */
const source = cg.CGEventSourceCreate(kCGEventSourceStatePrivate);

const pair = ({ x, y }: Point) => Float64Array.of(x, y);

export function post(input: Input, background?: Window): void {
  const send = (created: Deno.PointerValue, flags = 0n) => {
    using event = owned(created);
    cg.CGEventSetFlags(event.ref, flags);
    if (background) cg.CGEventPostToPid(background.pid, event.ref);
    else cg.CGEventPost(kCGHIDEventTap, event.ref);
  };
  if (input.kind === "keys") return postKeys(input.chord, send);

  const mouse = (type: number, button = 0, clicks = 1) => {
    const event = cg.CGEventCreateMouseEvent(source, type, pair(input.point), button);
    cg.CGEventSetIntegerValueField(event, FIELDS.clickState, BigInt(clicks));
    send(event);
  };
  if (!background && (input.kind !== "drag" || input.phase === "start")) mouse(MOUSE_MOVED, 0, 0);
  if (input.kind === "move") return;
  if (input.kind === "drag") {
    if (input.phase === "end") mouse(DRAG_EVENTS.move);
    mouse(DRAG_EVENTS[input.phase]);
  } else if (input.kind === "click") {
    const { number, down, up } = BUTTONS[input.button];
    for (let click = 1; click <= input.count; click++) {
      for (const type of [down, up]) mouse(type, number, click);
    }
  } else {
    const lines = [-input.down, -input.right, 0] as const;
    const event = cg.CGEventCreateScrollWheelEvent2(source, kCGScrollEventUnitLine, 2, ...lines);
    cg.CGEventSetLocation(event, pair(input.point));
    for (const field of background ? [FIELDS.windowUnderPointer, FIELDS.windowThatCanHandle] : []) {
      cg.CGEventSetIntegerValueField(event, field, BigInt(background!.id));
    }
    send(event);
  }
}

/** Modifiers go as flags on the key's own events, so none is ever down. */
function postKeys(
  { modifiers, key }: Chord,
  send: (event: Deno.PointerValue, flags: bigint) => void,
): void {
  const found = isNamed(key)
    ? { code: KEY_CODES[key], shifted: false }
    : keyFor(key, modifiers.includes("meta"));
  if (!found && modifiers.length > 0) throw refusal("computer-bad-keys");
  const flags = modifiers.reduce((all, one) => all | FLAGS[one], found?.shifted ? FLAGS.shift : 0n);
  for (const isDown of [true, false]) {
    const event = cg.CGEventCreateKeyboardEvent(source, found?.code ?? 0, isDown);
    if (!isNamed(key) && modifiers.length === 0) {
      cg.CGEventKeyboardSetUnicodeString(event, BigInt(key.length), utf16(key));
    }
    send(event, flags);
  }
}

export function pointer(): Point {
  using event = owned(cg.CGEventCreate(null));
  const [x, y] = floatsOf(cg.CGEventGetLocation(event.ref));
  return { x, y };
}

export function movePointer(point: Point): void {
  cg.CGWarpMouseCursorPosition(pair(point));
  // Or the mouse would be ignored for a quarter of a second after the warp.
  cg.CGAssociateMouseAndMouseCursorPosition(1);
}
