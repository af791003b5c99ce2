import type { Point } from "../../geometry.ts";
import type { Chord } from "../../keys.ts";
import type { Input } from "../desktop.ts";
import type { Keymap } from "./keymap.ts";
import type { UserWatch } from "./user_watch.ts";
import type { X } from "./xlib.ts";

const BUTTONS = { left: 1, right: 3, up: 4, down: 5, westward: 6, eastward: 7 };
const CORE_KEYBOARD = 0x100;
const LOCK_MASK = 2;
/** Offsets in `XkbStateRec`. */
const STATE = { lockedGroup: 1, lockedModifiers: 9, size: 18 };

/** Posts input through XTEST. Each sequence goes out in one write, so none can stop half way. */
export class Poster {
  #hasClicked = false;

  constructor(private x: X, private keymap: Keymap, private user: UserWatch) {}

  post(input: Input): void {
    if (input.kind === "keys") this.#keys(input.chord, input.following);
    else this.#move(input.point);
    if (input.kind === "click") this.#click(BUTTONS[input.button], input.count);
    if (input.kind === "scroll") {
      this.#click(input.down < 0 ? BUTTONS.up : BUTTONS.down, Math.abs(input.down));
      this.#click(input.right < 0 ? BUTTONS.westward : BUTTONS.eastward, Math.abs(input.right));
    }
    if (input.kind === "drag" && input.phase !== "move") {
      this.#button(BUTTONS.left, input.phase === "start");
      this.#hasClicked = input.phase === "end";
    }
    this.x.sync();
  }

  /** Whether a button has been released since the last call. */
  takeClicked(): boolean {
    const clicked = this.#hasClicked;
    this.#hasClicked = false;
    return clicked;
  }

  pointer(): Point {
    const { lib, display, root } = this.x;
    const [x, y, unused] = [new Int32Array(1), new Int32Array(1), new BigUint64Array(1)];
    lib.XQueryPointer(display, BigInt(root), unused, unused, x, y, unused, unused, unused);
    return { x: x[0], y: y[0] };
  }

  move(point: Point): void {
    this.#move(point);
    this.x.sync();
  }

  #move({ x, y }: Point): void {
    this.x.lib.XTestFakeMotionEvent(this.x.display, -1, Math.floor(x), Math.floor(y), 0n);
  }

  #button(button: number, isDown: boolean): void {
    this.x.lib.XTestFakeButtonEvent(this.x.display, button, Number(isDown), 0n);
  }

  #click(button: number, count: number): void {
    for (let click = 0; click < count; click++) {
      this.#button(button, true);
      this.#button(button, false);
      this.#hasClicked = true;
    }
  }

  #keys({ modifiers, key }: Chord, following: string[] = []): void {
    const { lib, display } = this.x;
    const { code, shifted } = this.keymap.find(key, following);
    const held = new Set(shifted ? [...modifiers, "shift" as const] : modifiers);
    const codes = [...[...held].map((modifier) => this.keymap.named(modifier)), code];
    // Caps Lock or a second layout would change what the key means.
    const state = new Uint8Array(STATE.size);
    lib.XkbGetState(display, CORE_KEYBOARD, state);
    const [group, capitals] = [state[STATE.lockedGroup], state[STATE.lockedModifiers] & LOCK_MASK];
    const lock = (group: number, capitals: number) => {
      lib.XkbLockGroup(display, CORE_KEYBOARD, group);
      lib.XkbLockModifiers(display, CORE_KEYBOARD, LOCK_MASK, capitals);
    };
    const press = () => {
      for (const one of codes) lib.XTestFakeKeyEvent(display, one, 1, 0n);
      for (const one of codes.toReversed()) lib.XTestFakeKeyEvent(display, one, 0, 0n);
    };
    if (group || capitals) lock(0, 0);
    if (key === "escape") this.user.withKeysReleased(press);
    else press();
    if (group || capitals) lock(group, capitals);
  }
}
