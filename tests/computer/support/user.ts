/** The person at a test's X server: its own keyboard and mouse, not the XTEST ones that programs use. */
import { call } from "../../../helper/desktop/ffi.ts";
import { cString, readCString } from "../../../lib/os/platform/c_string.ts";

const [P, B, I, U, L] = ["pointer", "buffer", "i32", "u32", "u64"];
const DEVICE_INFO_BYTES = 40;

export function openUser(name) {
  const x = {
    ...Deno.dlopen("libX11.so.6", {
      XOpenDisplay: call(P, B),
      XCloseDisplay: call(I, P),
      XSync: call(I, P, I),
      XStringToKeysym: call(L, B),
      XKeysymToKeycode: call("u8", P, L),
      XQueryKeymap: call(I, P, B),
    }).symbols,
    ...Deno.dlopen("libXi.so.6", { XIQueryDevice: call(P, P, I, B), XOpenDevice: call(P, P, L) })
      .symbols,
    ...Deno.dlopen("libXtst.so.6", {
      XTestFakeDeviceKeyEvent: call(I, P, P, U, I, P, I, L),
      XTestFakeDeviceButtonEvent: call(I, P, P, U, I, P, I, L),
      XTestFakeDeviceMotionEvent: call(I, P, P, I, I, B, I, L),
    }).symbols,
  };
  const display = x.XOpenDisplay(cString(name));
  const count = new Int32Array(1);
  const devices = new Deno.UnsafePointerView(x.XIQueryDevice(display, 0, count));
  const device = (wanted) => {
    const at = Array.from({ length: count[0] }, (_, index) => index * DEVICE_INFO_BYTES)
      .find((at) => readCString(devices.getPointer(at + 8)) === wanted);
    return x.XOpenDevice(display, BigInt(devices.getInt32(at)));
  };
  const [keyboard, mouse] = [device("Xvfb keyboard"), device("Xvfb mouse")];

  return {
    /** Presses the keys, named by keysym, together. */
    press(...keys) {
      const codes = keys.map((key) => x.XKeysymToKeycode(display, x.XStringToKeysym(cString(key))));
      const post = (down) => (code) =>
        x.XTestFakeDeviceKeyEvent(display, keyboard, code, down, null, 0, 0n);
      codes.forEach(post(1));
      codes.toReversed().forEach(post(0));
      x.XSync(display, 0);
    },
    click() {
      for (const down of [1, 0]) x.XTestFakeDeviceButtonEvent(display, mouse, 1, down, null, 0, 0n);
      x.XSync(display, 0);
    },
    moveBy(right, down) {
      x.XTestFakeDeviceMotionEvent(display, mouse, 1, 0, Int32Array.of(right, down), 2, 0n);
      x.XSync(display, 0);
    },
    isAnyKeyDown() {
      const keys = new Uint8Array(32);
      x.XQueryKeymap(display, keys);
      return keys.some(Boolean);
    },
    close: () => x.XCloseDisplay(display),
  };
}
