import type { Point, Rect } from "../../geometry.ts";
import type { Display, Window } from "../desktop.ts";
import { Apps } from "./apps.ts";
import {
  CLIENT_MESSAGE,
  GENERIC_EVENT,
  GRAB_MODE_ASYNC,
  STRUCTURE_NOTIFY,
  SUBSTRUCTURE_NOTIFY,
  viewOf,
  type X,
} from "./xlib.ts";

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
/** No event tells of a new title, so even an undisturbed list is read again after this long. */
const LIST_AGE_MS = 100;
/** The types of popup that take no input. */
const PASSIVE = ["TOOLTIP", "NOTIFICATION", "DND"].map((type) => `_NET_WM_WINDOW_TYPE_${type}`);

/** What the X server says about windows and monitors. */
export class Windows {
  #apps = new Apps();
  /** Never mapped. An attempt to grab with it changes nothing, and tells if another client has. */
  #probe: bigint;
  #listed: { at: number; windows: Window[] } | null = null;

  constructor(private x: X) {
    this.#probe = x.lib.XCreateSimpleWindow(x.display, BigInt(x.root), 0, 0, 1, 1, 0, 0n, 0n);
    // Qt sends its answer to a ping with the first of these masks, and other toolkits with the second.
    x.lib.XSelectInput(x.display, BigInt(x.root), STRUCTURE_NOTIFY | SUBSTRUCTURE_NOTIFY);
    x.listeners.add((event) => {
      if (![CLIENT_MESSAGE, GENERIC_EVENT].includes(event.getInt32(0, true))) this.#listed = null;
    });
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

  /** It is needed for each key, so it is kept until a window comes, goes or moves. */
  list(): Window[] {
    this.x.sync();
    this.x.pump();
    if (!this.#listed || performance.now() - this.#listed.at > LIST_AGE_MS) {
      this.#listed = { windows: this.#list(), at: performance.now() };
    }
    return [...this.#listed.windows];
  }

  /** The window that a modal dialog blocks. */
  blockedBy(id: number): number | undefined {
    const isModal = this.#has(id, "_NET_WM_STATE", ["_NET_WM_STATE_MODAL"]);
    return isModal ? this.x.numbers(id, "WM_TRANSIENT_FOR")[0] : undefined;
  }

  #has(id: number, property: string, atoms: string[]): boolean {
    const values = this.x.numbers(id, property);
    return atoms.some((name) => values.includes(Number(this.x.atom(name))));
  }

  #list(): Window[] {
    const { x } = this;
    // A dialog is in front of the window that it blocks.
    const blocked = new Set<number | undefined>();
    return this.tops().flatMap((top): Window[] => {
      if (top.isPopup && this.#pidOf(top.id) === Deno.pid) return [];
      const id = this.#clientIn(top.id) ?? top.id;
      const [pid, bounds] = [this.#pidOf(id), this.boundsOf(id)];
      // Toolkits and window managers keep tiny windows out of sight, to hold a grab or the focus.
      if (!bounds || bounds.x + bounds.width <= 0) return [];
      if (bounds.y + bounds.height <= 0 || bounds.width * bounds.height <= 1) return [];
      const app = this.#apps.of(pid, x.text(id, "WM_CLASS").split("\0").filter(Boolean));
      const title = x.text(id, "_NET_WM_NAME") || x.text(id, "WM_NAME");
      const isPopup = top.isPopup && id === top.id;
      const isMenu = isPopup && !this.#has(id, "_NET_WM_WINDOW_TYPE", PASSIVE);
      if (!isPopup) blocked.add(this.blockedBy(id));
      return [{ id, pid, app, title, bounds, isPopup, isMenu, isBlocked: blocked.has(id) }];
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

  /** What is inside the shadow that a GTK window draws around itself. */
  contentOf(id: number): Rect | null {
    const [left = 0, right = 0, top = 0, bottom = 0] = this.x.numbers(id, "_GTK_FRAME_EXTENTS");
    const bounds = this.boundsOf(id);
    return bounds && {
      x: bounds.x + left,
      y: bounds.y + top,
      width: bounds.width - left - right,
      height: bounds.height - top - bottom,
    };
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
    const top = this.#listedAround(Number(focus[0])) ?? this.topOf(Number(focus[0]));
    const status = lib.XGrabKeyboard(display, this.#probe, 0, GRAB_MODE_ASYNC, GRAB_MODE_ASYNC, 0n);
    return top && this.#unlessGrabbed(top, status !== GRAB_NOT_VIEWABLE);
  }

  isPointerGrabbed(): boolean {
    const { lib, display } = this.x;
    const modes = [GRAB_MODE_ASYNC, GRAB_MODE_ASYNC] as const;
    return lib.XGrabPointer(display, this.#probe, 0, 0, ...modes, 0n, 0n, 0n) !== GRAB_NOT_VIEWABLE;
  }

  /** The focus is most often on a listed window or its child, which spares a search of the frame. */
  #listedAround(id: number): number | undefined {
    const isListed = (id: number) => this.#listed?.windows.some((one) => one.id === id);
    if (!isListed(id)) id = this.x.family(id).parent;
    return isListed(id) ? id : undefined;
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
