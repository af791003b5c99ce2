import { delay } from "../../../lib/base/async/deadline.ts";
import { intersection, type Rect } from "../../geometry.ts";
import { BACKDROP, type Bitmap } from "../bitmap.ts";
import type { Window } from "../desktop.ts";
import type { Focus } from "./focus.ts";
import type { Windows } from "./windows.ts";
import { EVENT_BYTES, viewOf, type X } from "./xlib.ts";

const REDIRECT_AUTOMATIC = 0;
const INCLUDE_INFERIORS = 1;
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffffn;
/** Offsets in `XImage`. */
const IMAGE = { data: 16, stride: 44, size: 136 };
/** The type of an `XExposeEvent`, and offsets in it. */
const EXPOSE = { type: 12, window: 32, width: 48, height: 52 };
const EXPOSURE_MASK = 1n << 15n;
const MAX_NESTING = 16;
/** How long an app gets to draw what was covered. */
const REPAINT_MS = 3000;
const REPAINT_POLL_MS = 15;
/** A colour that no app is likely to use, which marks what has not been drawn. */
const UNDRAWN = 0x413f42;
/** An app may happen to use that colour for a pixel or two, but not for this many in a row. */
const UNDRAWN_RUN = 8;

/** Reads a window from a buffer of its own, which the Composite extension keeps even under others. */
export class Capturer {
  /** A second capture must not read a buffer that the first still waits for. */
  #filling = new Map<number, Promise<Bitmap | null>>();

  constructor(private x: X, private windows: Windows, private focus: Focus) {}

  capture(window: Window): Promise<Bitmap | null> {
    const { id } = window;
    const ready = this.#filling.get(id) ?? this.#read(window);
    if (ready) return Promise.resolve(ready);
    const filling = this.#fill(window).finally(() => this.#filling.delete(id));
    this.#filling.set(id, filling);
    return filling;
  }

  /** A buffer that the app has not filled is given up, so that it can never come to the screen. */
  async #fill(window: Window): Promise<Bitmap | null> {
    const { x } = this;
    const end = performance.now() + REPAINT_MS;
    this.#redirect(window);
    await this.focus.settle(window);
    for (;; await delay(REPAINT_POLL_MS)) {
      const bitmap = this.#read(window);
      if (bitmap && !hasUndrawn(bitmap)) return bitmap;
      if (bitmap && performance.now() < end) continue;
      x.lib.XCompositeUnredirectWindow(x.display, BigInt(window.id), REDIRECT_AUTOMATIC);
      x.sync();
      const pixels = bitmap?.pixels.map((pixel) => isUndrawn(pixel) ? BACKDROP : pixel);
      return bitmap && { ...bitmap, pixels: pixels!, isPartial: true };
    }
  }

  /**
   * Where the window was covered, its new buffer starts with other windows' pixels. Those parts are
   * painted over, out of the user's sight, and the app is asked to draw them.
   */
  #redirect({ id }: Window): void {
    const { x: { lib, display }, x, windows } = this;
    const hasCompositor = lib.XGetSelectionOwner(
      display,
      x.atom(`_NET_WM_CM_S${lib.XDefaultScreen(display)}`),
    );
    lib.XGrabServer(display);
    try {
      lib.XCompositeRedirectWindow(display, BigInt(id), REDIRECT_AUTOMATIC);
      const bounds = windows.boundsOf(id);
      if (hasCompositor || !bounds) return;
      const tops = windows.tops().map((top) => top.id);
      const above = tops.slice(0, tops.indexOf(windows.topOf(id)!)).map((top) =>
        windows.boundsOf(top)
      );
      this.#paint(
        id,
        bounds,
        above.flatMap((cover) => (cover && intersection(cover, bounds)) ?? []),
      );
      this.#expose(id);
    } finally {
      lib.XUngrabServer(display);
      x.sync();
    }
  }

  /** Unlike clearing the window, which also makes the app draw, this does not flash. */
  #expose(id: number, depth = 0): void {
    const { x } = this;
    const bounds = this.windows.boundsOf(id);
    if (!bounds || depth > MAX_NESTING) return;
    const event = new DataView(new ArrayBuffer(EVENT_BYTES));
    event.setInt32(0, EXPOSE.type, true);
    event.setBigUint64(EXPOSE.window, BigInt(id), true);
    event.setInt32(EXPOSE.width, bounds.width, true);
    event.setInt32(EXPOSE.height, bounds.height, true);
    x.lib.XSendEvent(x.display, BigInt(id), 0, EXPOSURE_MASK, new Uint8Array(event.buffer));
    for (const child of x.family(id).children) this.#expose(child, depth + 1);
  }

  #paint(id: number, bounds: Rect, parts: Rect[]): void {
    const { lib, display } = this.x;
    const pen = lib.XCreateGC(display, BigInt(id), 0n, null);
    lib.XSetForeground(display, pen, BigInt(UNDRAWN));
    lib.XSetSubwindowMode(display, pen, INCLUDE_INFERIORS);
    for (const { x, y, width, height } of parts) {
      lib.XFillRectangle(display, BigInt(id), pen, x - bounds.x, y - bounds.y, width, height);
    }
    lib.XFreeGC(display, pen);
  }

  /** Null unless the window has its own buffer, of the usual 8 bits to a colour. */
  #read({ id, bounds: { width, height } }: Window): Bitmap | null {
    const { lib, display } = this.x;
    const pixmap = lib.XCompositeNameWindowPixmap(display, BigInt(id));
    const image = lib.XGetImage(display, pixmap, 0, 0, width, height, ALL_PLANES, Z_PIXMAP);
    lib.XFreePixmap(display, pixmap);
    if (!image) return null;
    try {
      const fields = viewOf(image, IMAGE.size);
      if (fields.getInt32(IMAGE.stride, true) !== width * 4) return null;
      const data = Deno.UnsafePointer.create(fields.getBigUint64(IMAGE.data, true));
      const pixels = new Uint32Array(viewOf(data, width * height * 4).buffer).slice();
      return { width, height, pixels };
    } finally {
      lib.XDestroyImage(image);
    }
  }
}

const isUndrawn = (pixel: number) => (pixel & 0xffffff) === UNDRAWN;

function hasUndrawn({ pixels }: Bitmap): boolean {
  let run = 0;
  return pixels.some((pixel) => (run = isUndrawn(pixel) ? run + 1 : 0) === UNDRAWN_RUN);
}
