import { delay } from "../../../lib/base/async/deadline.ts";
import { intersection, type Rect } from "../../geometry.ts";
import { BACKDROP, type Bitmap } from "../bitmap.ts";
import type { Window } from "../desktop.ts";
import type { Focus } from "./focus.ts";
import type { Windows } from "./windows.ts";
import { viewOf, type X } from "./xlib.ts";

const REDIRECT_AUTOMATIC = 0;
const INCLUDE_INFERIORS = 1;
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffffn;
/** Offsets in `XImage`. */
const IMAGE = { data: 16, stride: 44, size: 136 };
/** A few frames, for an app to draw what was covered. */
const REPAINT_MS = 80;

/** Reads a window from a buffer of its own, which the Composite extension keeps even under others. */
export class Capturer {
  constructor(private x: X, private windows: Windows, private focus: Focus) {}

  async capture(window: Window): Promise<Bitmap | null> {
    const ready = this.#read(window);
    if (ready) return ready;
    this.#redirect(window);
    await this.focus.settle(window);
    await delay(REPAINT_MS);
    await this.focus.settle(window);
    return this.#read(window);
  }

  /**
   * Where the window was covered, its new buffer can start with other windows' pixels. The server then asks the
   * app to draw those parts, but a busy app may not, so they are painted over first.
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
    } finally {
      lib.XUngrabServer(display);
      x.sync();
    }
  }

  #paint(id: number, bounds: Rect, parts: Rect[]): void {
    const { lib, display } = this.x;
    const pen = lib.XCreateGC(display, BigInt(id), 0n, null);
    lib.XSetForeground(display, pen, BigInt(BACKDROP));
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
