import type { Point, Rect } from "../../geometry.ts";
import type { Display, Window } from "../desktop.ts";
import { Apps } from "./apps.ts";
import { GRAB_MODE_ASYNC, viewOf, type X } from "./xlib.ts";

/** Offsets in `XWindowAttributes`. */
const ATTRIBUTES = {
  width: 8,
  height: 12,
  class: 40,
  mapState: 92,
  overrideRedirect: 120,
  size: 136,
};
/** Offsets in `XRRMonitorInfo`. Its x, y, width and height follow one another. */
const MONITOR = { primary: 8, x: 20, size: 56 };
const INPUT_OUTPUT = 1;
const IS_VIEWABLE = 2;
const XRES_CLIENT_ID_PID_MASK = 2n;
const GRAB_NOT_VIEWABLE = 3;
/** How far inside a window manager's frame the app's own window may be. */
const MAX_FRAME_DEPTH = 3;

/** What the X server says about windows and monitors. */
export class Windows {
  #apps = new Apps();
  /** Never mapped. An attempt to grab with it changes nothing, and tells if another client has. */
  #probe: bigint;

  constructor(private x: X) {
    this.#probe = x.lib.XCreateSimpleWindow(x.display, BigInt(x.root), 0, 0, 1, 1, 0, 0n, 0n);
  }

  displays(): Display[] {
    const { lib, display, root } = this.x;
    const count = new Int32Array(1);
    const list = lib.XRRGetMonitors(display, BigInt(root), 1, count);
    const displays: Display[] = [];
    for (let index = 0; list && index < count[0]; index++) {
      const word = (offset: number) =>
        viewOf(list, count[0] * MONITOR.size).getInt32(index * MONITOR.size + offset, true);
      const [x, y, width, height] = [0, 4, 8, 12].map((offset) => word(MONITOR.x + offset));
      const monitor = { bounds: { x, y, width, height }, scale: 1 };
      displays.splice(word(MONITOR.primary) ? 0 : displays.length, 0, monitor);
    }
    if (list) lib.XRRFreeMonitors(list);
    return displays.length > 0 ? displays : [{ bounds: this.boundsOf(root)!, scale: 1 }];
  }

  list(): Window[] {
    const { x } = this;
    return this.tops().flatMap((top): Window[] => {
      if (top.isPopup && this.#pidOf(top.id) === Deno.pid) return [];
      const id = this.#clientIn(top.id) ?? top.id;
      const [pid, bounds] = [this.#pidOf(id), this.boundsOf(id)];
      // Toolkits and window managers keep tiny windows out of sight, to hold a grab or the focus.
      if (!bounds || bounds.x + bounds.width <= 0) return [];
      if (bounds.y + bounds.height <= 0 || bounds.width * bounds.height <= 1) return [];
      const app = this.#apps.of(pid, x.text(id, "WM_CLASS").split("\0").filter(Boolean));
      const title = x.text(id, "_NET_WM_NAME") || x.text(id, "WM_NAME");
      return [{ id, pid, app, title, bounds, isPopup: top.isPopup && id === top.id }];
    });
  }

  /** The root's children that show, frames included, from the front. */
  tops(): { id: number; isPopup: boolean }[] {
    return this.x.family(this.x.root).children.reverse().flatMap((id) => {
      const word = this.#attributes(id);
      const shows = word?.("mapState") === IS_VIEWABLE && word("class") === INPUT_OUTPUT;
      return shows ? [{ id, isPopup: word("overrideRedirect") !== 0 }] : [];
    });
  }

  /** Null unless it is on the screen. */
  boundsOf(id: number): Rect | null {
    const word = this.#attributes(id);
    if (word?.("mapState") !== IS_VIEWABLE) return null;
    const { x, y } = this.#translate(id, { x: 0, y: 0 });
    return { x, y, width: word("width"), height: word("height") };
  }

  /** The corner of what is inside the shadow that a GTK window draws around itself. */
  contentOrigin(id: number): Point | null {
    const [left = 0, , top = 0] = this.x.numbers(id, "_GTK_FRAME_EXTENTS");
    const bounds = this.boundsOf(id);
    return bounds && { x: bounds.x + left, y: bounds.y + top };
  }

  /** The root's child that holds a window. */
  topOf(id: number): number | null {
    for (let parent; (parent = this.x.family(id).parent); id = parent) {
      if (parent === this.x.root) return id;
    }
    return null;
  }

  at(point: Point): number | null {
    const top = this.#translate(this.x.root, point).child;
    return top ? this.#unlessGrabbed(top, this.isPointerGrabbed()) : null;
  }

  withKeyboard(): number | null {
    const { lib, display } = this.x;
    const focus = new BigUint64Array(1);
    lib.XGetInputFocus(display, focus, new Int32Array(1));
    const top = this.topOf(Number(focus[0]));
    const status = lib.XGrabKeyboard(display, this.#probe, 0, GRAB_MODE_ASYNC, GRAB_MODE_ASYNC, 0n);
    return top && this.#unlessGrabbed(top, status !== GRAB_NOT_VIEWABLE);
  }

  isPointerGrabbed(): boolean {
    const { lib, display } = this.x;
    const modes = [GRAB_MODE_ASYNC, GRAB_MODE_ASYNC] as const;
    return lib.XGrabPointer(display, this.#probe, 0, 0, ...modes, 0n, 0n, 0n) !== GRAB_NOT_VIEWABLE;
  }

  /** A grab sends input to whoever holds it. That is taken to be the app only if its menu is on top. */
  #unlessGrabbed(top: number, isGrabbed: boolean): number | null {
    const id = this.#clientIn(top) ?? top;
    if (!isGrabbed) return id;
    const [front] = this.list();
    return front?.isPopup && front.pid === this.#pidOf(id) ? id : null;
  }

  #clientIn(id: number, depth = 0): number | undefined {
    if (this.x.numbers(id, "WM_STATE").length > 0) return id;
    if (depth === MAX_FRAME_DEPTH) return undefined;
    for (const child of this.x.family(id).children.reverse()) {
      const client = this.#clientIn(child, depth + 1);
      if (client) return client;
    }
  }

  /** From the server, which knows its clients' sockets: _NET_WM_PID is only the app's own word. */
  #pidOf(id: number): number {
    const { lib, display } = this.x;
    const [count, values] = [new BigUint64Array(1), new BigUint64Array(1)];
    const spec = BigUint64Array.of(BigInt(id), XRES_CLIENT_ID_PID_MASK);
    if (lib.XResQueryClientIds(display, 1n, spec, count, values) !== 0) return -1;
    const list = Deno.UnsafePointer.create(values[0]);
    const pid = count[0] > 0n ? lib.XResGetClientPid(list) : -1;
    lib.XResClientIdsDestroy(count[0], list);
    return pid;
  }

  #attributes(id: number): ((field: keyof typeof ATTRIBUTES) => number) | null {
    const words = new Int32Array(ATTRIBUTES.size / 4);
    const exists = this.x.lib.XGetWindowAttributes(this.x.display, BigInt(id), words);
    return exists ? (field) => words[ATTRIBUTES[field] / 4] : null;
  }

  #translate(from: number, point: Point): Point & { child: number } {
    const { lib, display, root } = this.x;
    const [x, y, child] = [new Int32Array(1), new Int32Array(1), new BigUint64Array(1)];
    const at = [Math.floor(point.x), Math.floor(point.y)] as const;
    lib.XTranslateCoordinates(display, BigInt(from), BigInt(root), ...at, x, y, child);
    return { x: x[0], y: y[0], child: Number(child[0]) };
  }
}
