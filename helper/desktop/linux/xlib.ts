/** Xlib and its extensions. Numbers and offsets are from their headers, on 64-bit systems. */
import { refusal } from "../../../lib/features/computer/refusals.ts";
import { cString } from "../../../lib/os/platform/c_string.ts";
import { LIBC_PATH } from "../../../lib/os/platform/libc_path.ts";
import { call } from "../ffi.ts";

const [P, B, I, U, L] = ["pointer", "buffer", "i32", "u32", "u64"] as const;

function load() {
  return {
    ...Deno.dlopen("libX11.so.6", {
      XOpenDisplay: call(P, B),
      XCloseDisplay: call(I, P),
      XSetErrorHandler: call(P, P),
      XDefaultRootWindow: call(L, P),
      XDefaultScreen: call(I, P),
      XQueryExtension: call(I, P, B, B, B, B),
      XInternAtom: call(L, P, B, I),
      XSync: call(I, P, I),
      XFree: call(I, P),
      XPending: call(I, P),
      XNextEvent: call(I, P, B),
      XGetEventData: call(I, P, B),
      XFreeEventData: call("void", P, B),
      XSelectInput: call(I, P, L, L),
      XSendEvent: call(I, P, L, I, L, B),
      XQueryTree: call(I, P, L, B, B, B, B),
      XGetWindowAttributes: call(I, P, L, B),
      XGetWindowProperty: call(I, P, L, L, L, L, I, L, B, B, B, B, B),
      XTranslateCoordinates: call(I, P, L, L, I, I, B, B, B),
      XQueryPointer: call(I, P, L, B, B, B, B, B, B, B),
      XGetInputFocus: call(I, P, B, B),
      XSetInputFocus: call(I, P, L, I, L),
      XGetSelectionOwner: call(L, P, L),
      XCreateSimpleWindow: call(L, P, L, I, I, U, U, U, L, L),
      XChangeWindowAttributes: call(I, P, L, L, B),
      XMapRaised: call(I, P, L),
      XDestroyWindow: call(I, P, L),
      XGrabServer: call(I, P),
      XUngrabServer: call(I, P),
      XGrabKey: call(I, P, I, U, L, I, I, I),
      XUngrabKey: call(I, P, I, U, L),
      XGrabKeyboard: call(I, P, L, I, I, I, L),
      XGrabPointer: call(I, P, L, I, U, I, I, L, L, L),
      XCreateGC: call(P, P, L, L, P),
      XFreeGC: call(I, P, P),
      XSetForeground: call(I, P, P, L),
      XSetSubwindowMode: call(I, P, P, I),
      XFillRectangle: call(I, P, L, P, I, I, U, U),
      XClearArea: call(I, P, L, I, I, U, U, I),
      XFreePixmap: call(I, P, L),
      XGetImage: call(P, P, L, I, I, U, U, L, I),
      XDestroyImage: call(I, P),
      XDisplayKeycodes: call(I, P, B, B),
      XGetKeyboardMapping: call(P, P, "u8", I, B),
      XChangeKeyboardMapping: call(I, P, I, I, B, I),
      XStringToKeysym: call(L, B),
      XkbGetState: call(I, P, U, B),
      XkbLockModifiers: call(I, P, U, U, U),
      XkbLockGroup: call(I, P, U, U),
    }).symbols,
    ...Deno.dlopen("libXtst.so.6", {
      XTestFakeKeyEvent: call(I, P, U, I, L),
      XTestFakeButtonEvent: call(I, P, U, I, L),
      XTestFakeMotionEvent: call(I, P, I, I, I, L),
    }).symbols,
    ...Deno.dlopen("libXi.so.6", {
      XIQueryVersion: call(I, P, B, B),
      XISelectEvents: call(I, P, L, B, I),
      XIQueryDevice: call(P, P, I, B),
      XIFreeDeviceInfo: call("void", P),
    }).symbols,
    ...Deno.dlopen("libXRes.so.1", {
      XResQueryClientIds: call(I, P, L, B, B, B),
      XResGetClientPid: call(I, P),
      XResClientIdsDestroy: call("void", L, P),
    }).symbols,
    ...Deno.dlopen("libXcomposite.so.1", {
      XCompositeRedirectWindow: call("void", P, L, I),
      XCompositeUnredirectWindow: call("void", P, L, I),
      XCompositeNameWindowPixmap: call(L, P, L),
    }).symbols,
    ...Deno.dlopen("libXrandr.so.2", {
      XRRGetMonitors: call(P, P, L, I, B),
      XRRFreeMonitors: call("void", P),
    }).symbols,
    ...Deno.dlopen("libXext.so.6", {
      XShapeCombineRectangles: call("void", P, L, I, I, I, P, I, I, I),
    }).symbols,
  };
}

type Xlib = ReturnType<typeof load>;

export const EVENT_BYTES = 192;
export const GRAB_MODE_ASYNC = 1;
export const CLIENT_MESSAGE = 33;
export const GENERIC_EVENT = 35;
/** Offsets in `XClientMessageEvent`. */
export const MESSAGE = { window: 32, type: 40, format: 48, data: 56 };
export const STRUCTURE_NOTIFY = 1n << 17n;
export const SUBSTRUCTURE_NOTIFY = 1n << 19n;
const SUBSTRUCTURE_REDIRECT = 1n << 20n;
const MAX_PROPERTY_WORDS = 4096n;

export const viewOf = (pointer: Deno.PointerValue, bytes: number): DataView =>
  new DataView(Deno.UnsafePointerView.getArrayBuffer(pointer!, bytes));

/** One connection to the X server. Window ids have 29 bits, so they are numbers here. */
export class X {
  readonly lib: Xlib;
  readonly display: Deno.PointerObject;
  readonly root: number;
  /** Each is given every event. */
  readonly listeners = new Set<(event: DataView, bytes: Uint8Array<ArrayBuffer>) => void>();
  #atoms = new Map<string, bigint>();

  constructor(name: string) {
    try {
      this.lib = load();
    } catch {
      throw refusal("computer-libraries");
    }
    const display = this.lib.XOpenDisplay(cString(name));
    if (!display) throw refusal("computer-no-display");
    this.display = display;
    this.root = Number(this.lib.XDefaultRootWindow(display));
    // A window can go at any moment, and Xlib's own handler would exit. This one does nothing.
    const { getpid } = Deno.dlopen(LIBC_PATH, { getpid: { type: "pointer" } }).symbols;
    this.lib.XSetErrorHandler(getpid);
  }

  atom(name: string): bigint {
    const atom = this.#atoms.get(name) ?? this.lib.XInternAtom(this.display, cString(name), 0);
    this.#atoms.set(name, atom);
    return atom;
  }

  /** The extension's opcode, or null if the server lacks it. */
  extension(name: string): number | null {
    const [opcode, unused] = [new Int32Array(1), new Int32Array(1)];
    const has = this.lib.XQueryExtension(this.display, cString(name), opcode, unused, unused);
    return has ? opcode[0] : null;
  }

  sync(): void {
    this.lib.XSync(this.display, 0);
  }

  /** Hands the events that have come to the listeners. */
  pump(): void {
    const bytes = new Uint8Array(EVENT_BYTES);
    while (this.lib.XPending(this.display) > 0) {
      this.lib.XNextEvent(this.display, bytes);
      for (const listener of this.listeners) listener(new DataView(bytes.buffer), bytes);
    }
  }

  numbers(window: number, property: string): number[] {
    return [...new BigUint64Array(this.#property(window, property, 32))].map(Number);
  }

  text(window: number, property: string): string {
    return new TextDecoder().decode(this.#property(window, property, 8));
  }

  /** The children run from the back to the front. */
  family(window: number): { parent: number; children: number[] } {
    const [root, parent, list, count] = [0, 0, 0, 0].map(() => new BigUint64Array(1));
    this.lib.XQueryTree(this.display, BigInt(window), root, parent, list, count);
    const children = new BigUint64Array(this.#take(list[0], Number(count[0]) * 8));
    return { parent: Number(parent[0]), children: [...children].map(Number) };
  }

  /** Sends a client message about `window`: to the window manager, or with `direct` to its owner. */
  message(window: number, type: string, data: (number | bigint)[], { direct = false } = {}): void {
    const event = new DataView(new ArrayBuffer(EVENT_BYTES));
    event.setInt32(0, CLIENT_MESSAGE, true);
    event.setBigUint64(MESSAGE.window, BigInt(window), true);
    event.setBigUint64(MESSAGE.type, this.atom(type), true);
    event.setInt32(MESSAGE.format, 32, true);
    data.forEach((word, index) => event.setBigUint64(MESSAGE.data + index * 8, BigInt(word), true));
    const [to, mask] = direct
      ? [window, 0n]
      : [this.root, SUBSTRUCTURE_NOTIFY | SUBSTRUCTURE_REDIRECT];
    this.lib.XSendEvent(this.display, BigInt(to), 0, mask, new Uint8Array(event.buffer));
    this.sync();
  }

  #property(window: number, name: string, wanted: 8 | 32): ArrayBuffer {
    const [type, format, count, rest, data] = [0, 0, 0, 0, 0].map(() => new BigUint64Array(1));
    this.lib.XGetWindowProperty(
      this.display,
      BigInt(window),
      this.atom(name),
      ...[0n, MAX_PROPERTY_WORDS, 0, 0n] as const,
      ...[type, format, count, rest, data] as const,
    );
    // Xlib widens each 32-bit item to a long.
    const size = Number(format[0]) !== wanted ? 0 : wanted === 32 ? 8 : 1;
    return this.#take(data[0], Number(count[0]) * size);
  }

  /** Copies memory that Xlib allocated, and frees it. */
  #take(address: bigint, bytes: number): ArrayBuffer {
    const pointer = Deno.UnsafePointer.create(address);
    const copy = pointer && bytes ? viewOf(pointer, bytes).buffer.slice(0) : new ArrayBuffer(0);
    if (pointer) this.lib.XFree(pointer);
    return copy as ArrayBuffer;
  }
}
