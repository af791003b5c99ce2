import { centre, contains, likeness, type Point, type Rect } from "../../geometry.ts";
import { findAll, walk } from "../tree.ts";
import type { Element, Window } from "../desktop.ts";
import { Bus } from "./dbus.ts";
import { type Address, AtspiElement, type Frame, SCREEN } from "./element.ts";
import type { Windows } from "./windows.ts";

const REGISTRY = { peer: "org.a11y.atspi.Registry", path: "/org/a11y/atspi/accessible/root" };
const BUS_ITSELF = { peer: "org.freedesktop.DBus", path: "/org/freedesktop/DBus" };
/** Below this an accessible window is not the X window, even allowing for frames and shadows. */
const MIN_LIKENESS = 0.3;
const MAX_REMEMBERED = 1000;

interface Candidate {
  element: AtspiElement;
  isHit: boolean;
  children(): Promise<Candidate[]>;
}

/** Finds the AT-SPI objects that belong to an X window. */
export class Accessibility {
  #session: Bus | null = null;
  #bus: Bus | null = null;
  #pids = new Map<string, number>();
  #lastFocus = new Map<number, AtspiElement>();

  constructor(private sessionAddress: string, private windows: Windows) {}

  /** A window with nothing in it is how Chromium and Electron say that accessibility is off. */
  async tree(window: Window): Promise<AtspiElement | null> {
    const candidates = (await this.#appsOf(window.pid)).map(async (app) => {
      const [tops, toolkit, version] = await Promise.all([
        app.children(),
        app.property<string>("Application.ToolkitName"),
        app.property<string>("Application.Version"),
      ]);
      const gtk = /^(gtk|gail)$/i.test(toolkit ?? "") ? parseInt(version ?? "") || 3 : null;
      return Promise.all(tops.map((top) => this.#match(top, window, gtk)));
    });
    const [best, second] = (await Promise.all(candidates)).flat(2)
      .filter((match) => match.likeness >= MIN_LIKENESS).sort((a, b) => b.score - a.score);
    if (!best && window.isPopup) return this.#attachedMenu(window);
    if (!best || best.score === second?.score) return null;
    return (await best.element.children()).length > 0 ? best.element : null;
  }

  /** Toolkits miss children, as GTK does in a notebook, so their answer is only one of two sources. */
  async elementsAt(window: Window, point: Point): Promise<Element[]> {
    const root = await this.tree(window);
    if (!root) return [];
    const hits = new Map([[root.key, root]]);
    const inside = (element: AtspiElement, isHit: boolean): Candidate => ({
      element,
      isHit,
      async children() {
        const [under, listed] = await Promise.all([element.under(point), element.children()]);
        const isListed = !under || listed.some(({ key }) => key === under.key);
        const all = (isListed ? listed : [...listed, under]).filter(({ key }) => !hits.has(key));
        const bounds = await Promise.all(all.map((child) => child.bounds()));
        const holds = bounds.map((rect) => rect !== null && contains(rect, point));
        // A tab's bounds are those of its label, and its page lies outside them.
        const isTabs = !holds.includes(true) &&
          (await Promise.all(all.map((child) => child.isTab()))).includes(true);
        return all.flatMap((child, index) =>
          holds[index] || !bounds[index] || isTabs ? [inside(child, holds[index])] : []
        );
      },
    });
    await walk(inside(root, true), async ({ element, isHit }) => {
      const shows = (await element.states())?.("showing") ?? false;
      if (shows && isHit) hits.set(element.key, element);
      return shows;
    });
    return [...hits.values()];
  }

  async focusedElement(window: Window): Promise<Element | null> {
    const [front] = this.windows.list();
    const inMenu = front?.isPopup && front.pid === window.pid && await this.#inOpenMenu(front);
    if (inMenu) return inMenu;
    const last = this.#lastFocus.get(window.id);
    if (last) {
      const [has, children] = await Promise.all([last.states(), last.children()]);
      if (has?.("focused") && children.length === 0) return last;
    }
    const root = await this.tree(window);
    // A web view has the focus together with the field in it, and the deeper one comes later.
    let focused: AtspiElement | null = null;
    if (root) {
      await walk(root, async (element) => {
        const has = await element.states();
        if (has?.("focused")) focused = element;
        return has?.("showing") ?? false;
      });
    }
    if (this.#lastFocus.size > MAX_REMEMBERED) this.#lastFocus.clear();
    if (focused) this.#lastFocus.set(window.id, focused);
    return focused;
  }

  /** An open menu takes the keys, though the focus stays where it was. */
  async #inOpenMenu(popup: Window): Promise<Element | null> {
    const root = await this.tree(popup);
    const parts = root ? await findAll(root, ({ role }) => role.startsWith("menu")) : [];
    const chosen = parts.find(({ state }) => state.role === "menuitem" && state.selected);
    return chosen?.element ?? (parts.length > 0 ? root : null);
  }

  /** GTK keeps a menu's items under the control that opened it, and not in a window of their own. */
  async #attachedMenu(popup: Window): Promise<AtspiElement | null> {
    for (const window of this.windows.list()) {
      const root = window.pid === popup.pid && !window.isPopup && await this.tree(window);
      for (
        const { element } of root ? await findAll(root, ({ role }) => role === "menuitem") : []
      ) {
        const bounds = await element.bounds();
        if (bounds && contains(popup.bounds, centre(bounds))) {
          return (element as AtspiElement).parent();
        }
      }
    }
    return null;
  }

  /** `gtk` is its major version, if that is the toolkit. */
  async #match(top: AtspiElement, window: Window, gtk: number | null) {
    // GTK 4 does not know where its windows are.
    const isPlaced = gtk === null || gtk < 4;
    const [has, name, extents] = await Promise.all([
      top.states(),
      top.property<string>("Accessible.Name"),
      top.in({ ...SCREEN, type: isPlaced ? 0 : 1 }).bounds(),
    ]);
    if (!has?.("showing") || !extents) return [];
    const { bounds } = window;
    // A scaled toolkit counts in its own larger pixels.
    const ratio = bounds.width / extents.width;
    const scale = Math.max(1, isPlaced ? Math.round(ratio) : Math.floor(ratio));
    const [width, height] = [extents.width * scale, extents.height * scale];
    const content = () => this.windows.contentOrigin(window.id) ?? bounds;
    const frame: Frame = isPlaced
      ? { ...SCREEN, scale, blockingPeer: gtk ? top.address[0] : undefined }
      : { type: 1, scale, origin: content, showing: "visible" };
    const corner = isPlaced ? { x: extents.x * scale, y: extents.y * scale } : content();
    const rect: Rect = { x: corner.x, y: corner.y, width, height };
    const alike = likeness(rect, bounds);
    // The title only tells apart the windows of one process that lie in one place.
    const score = alike + (name === window.title ? 1 : 0);
    return [{ element: top.in(frame), likeness: alike, score }];
  }

  async #appsOf(pid: number): Promise<AtspiElement[]> {
    const bus = await this.#connect();
    const apps = await bus?.call<[Address[]]>(REGISTRY, "org.a11y.atspi.Accessible.GetChildren");
    if (!bus || !apps) return [];
    if (this.#pids.size > MAX_REMEMBERED) this.#pids.clear();
    const own = await Promise.all(apps[0].map(async (address) => {
      const [peer] = address;
      if (!this.#pids.has(peer)) {
        const method = "org.freedesktop.DBus.GetConnectionUnixProcessID";
        this.#pids.set(peer, (await bus.call<[number]>(BUS_ITSELF, method, peer))?.[0] ?? 0);
      }
      return this.#pids.get(peer) === pid ? [new AtspiElement(bus, address, SCREEN)] : [];
    }));
    return own.flat();
  }

  async #connect(): Promise<Bus | null> {
    if (this.#bus && !this.#bus.isClosed) return this.#bus;
    this.#pids.clear();
    this.#session ??= await Bus.open(this.sessionAddress);
    const launcher = { peer: "org.a11y.Bus", path: "/org/a11y/bus" };
    const address = await this.#session?.call<[string]>(launcher, "org.a11y.Bus.GetAddress");
    return this.#bus = address ? await Bus.open(address[0]) : null;
  }
}
