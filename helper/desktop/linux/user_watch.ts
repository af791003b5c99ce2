import { readCString } from "../../../lib/os/platform/c_string.ts";
import type { UserInput } from "../desktop.ts";
import type { Keymap } from "./keymap.ts";
import { GENERIC_EVENT, GRAB_MODE_ASYNC, viewOf, type X } from "./xlib.ts";

const RAW = { keyPress: 13, keyRelease: 14, buttonPress: 15 };
const ALL_MASTER_DEVICES = 1;
/** Offsets in `XGenericEventCookie`, `XIRawEvent` and `XIDeviceInfo`. */
const COOKIE = { extension: 32, type: 36, data: 48 };
const RAW_EVENT = { source: 52, detail: 56, size: 96 };
const DEVICE_NAME = 8;
const WHEEL_BUTTONS = [4, 5, 6, 7];
const CONTROL_MASK = 4;
/** Caps Lock and Num Lock, off and on. */
const LOCK_MASKS = [0, 2, 16, 18];
const MAX_UNREAD = 1000;

/** Watches the user's own devices. XInput 2 names each event's source, and programs use XTEST's. */
export class UserWatch {
  #unread: UserInput[] = [];
  #controlsDown = new Set<number>();
  #taken: number[] = [];
  #escapes: number[];
  #controls: number[];

  constructor(private x: X, keymap: Keymap, opcode: number) {
    const { lib, display } = x;
    this.#escapes = keymap.codesOf("Escape");
    this.#controls = keymap.codesOf("Control_L", "Control_R");
    // From 2.1, raw events come even while another client has a grab.
    lib.XIQueryVersion(display, Int32Array.of(2), Int32Array.of(2));
    const bits = Uint32Array.of(Object.values(RAW).reduce((all, type) => all | 1 << type, 0));
    const mask = new DataView(new ArrayBuffer(16));
    mask.setInt32(0, ALL_MASTER_DEVICES, true);
    mask.setInt32(4, bits.byteLength, true);
    mask.setBigUint64(8, Deno.UnsafePointer.value(Deno.UnsafePointer.of(bits)), true);
    lib.XISelectEvents(display, BigInt(x.root), new Uint8Array(mask.buffer), 1);

    x.listeners.add((event, bytes) => {
      const word = (offset: number) => event.getInt32(offset, true);
      if (word(0) !== GENERIC_EVENT || word(COOKIE.extension) !== opcode) return;
      if (!lib.XGetEventData(display, bytes)) return;
      const address = Deno.UnsafePointer.create(event.getBigUint64(COOKIE.data, true));
      const raw = viewOf(address, RAW_EVENT.size);
      const [source, detail] = [RAW_EVENT.source, RAW_EVENT.detail].map((at) =>
        raw.getInt32(at, true)
      );
      lib.XFreeEventData(display, bytes);
      if (!this.#isProgram(source)) this.#note(word(COOKIE.type), detail);
    });
  }

  read(): UserInput[] {
    this.x.pump();
    return this.#unread.splice(0);
  }

  take({ escape, controlEscape }: { escape: boolean; controlEscape: boolean }): void {
    this.#grab(false);
    this.#taken = [...escape ? [0] : [], ...controlEscape ? [CONTROL_MASK] : []];
    this.#grab(true);
    this.x.sync();
  }

  /** Lets an agent's own Esc through to its app. */
  withKeysReleased(post: () => void): void {
    this.#grab(false);
    post();
    this.#grab(true);
  }

  #grab(isOn: boolean): void {
    const { lib, display, root } = this.x;
    for (const code of this.#escapes) {
      for (const mask of this.#taken.flatMap((held) => LOCK_MASKS.map((lock) => held | lock))) {
        const key = [display, code, mask, BigInt(root)] as const;
        if (isOn) lib.XGrabKey(...key, 0, GRAB_MODE_ASYNC, GRAB_MODE_ASYNC);
        else lib.XUngrabKey(...key);
      }
    }
  }

  #note(type: number, detail: number): void {
    if (type === RAW.keyRelease) return void this.#controlsDown.delete(detail);
    if (this.#unread.length >= MAX_UNREAD) this.#unread.shift();
    if (type === RAW.buttonPress) {
      if (!WHEEL_BUTTONS.includes(detail)) this.#unread.push("click");
    } else if (this.#escapes.includes(detail)) {
      this.#unread.push(this.#controlsDown.size > 0 ? "control-escape" : "escape");
    } else {
      if (this.#controls.includes(detail)) this.#controlsDown.add(detail);
      this.#unread.push("key");
    }
  }

  /** Asked each time, since a device's id is reused once it is unplugged. */
  #isProgram(device: number): boolean {
    const info = this.x.lib.XIQueryDevice(this.x.display, device, new Int32Array(1));
    if (!info) return false;
    const name = readCString(new Deno.UnsafePointerView(info).getPointer(DEVICE_NAME));
    this.x.lib.XIFreeDeviceInfo(info);
    return name.includes("XTEST");
  }
}
