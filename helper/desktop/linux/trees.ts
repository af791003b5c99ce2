import { delay } from "../../../lib/base/async/deadline.ts";
import type { Window } from "../desktop.ts";
import { type Address, Remote, ROLE_NUMBERS, type Toolkit, toolkitOf } from "./atspi.ts";
import { Bus } from "./dbus.ts";
import { AtspiElement } from "./element.ts";
import { fitsPopup, popupIn, topOf } from "./matching.ts";
import type { Windows } from "./windows.ts";

const REGISTRY: Address = ["org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"];
const BUS_ITSELF = { peer: "org.freedesktop.DBus", path: "/org/freedesktop/DBus" };
const MAX_REMEMBERED = 1000;
/** How long Chromium gets to describe a page once it has been asked to. */
const WAKE_MS = 3000;
const WAKE_POLL_MS = 25;

/** Finds the AT-SPI object that stands for an X window. */
export class Trees {
  #session: Bus | null = null;
  #bus: Bus | null = null;
  #pids = new Map<string, number>();
  #toolkits = new Map<string, Toolkit>();
  #popups = new Map<number, AtspiElement>();
  #pageless = new Set<string>();

  constructor(private sessionAddress: string, private windows: Windows) {}

  /** Null unless one object is plainly that window, and has something in it. */
  async of(window: Window): Promise<AtspiElement | null> {
    for (const kept of [this.#toolkits, this.#popups, this.#pageless]) {
      if (kept.size > MAX_REMEMBERED) kept.clear();
    }
    const apps = await this.#appsOf(window.pid);
    const tops = (await Promise.all(apps.map((app) => app.children()))).flat();
    if (tops.length === 0) return null;
    const own = this.windows.list().filter(({ pid }) => pid === window.pid);
    const rootOf = (one: Window) => topOf(one, { tops, own, windows: this.windows });
    const root = await rootOf(window);
    if (root?.frame.toolkit === "chromium") await this.#wake(root, window);
    if (root) return (await root.children()).length > 0 ? root : null;
    if (!window.isMenu) return null;

    // Most toolkits keep a menu under the control that opened it, and not in a window of its own.
    const last = this.#popups.get(window.id);
    const same = last && await fitsPopup(last, window);
    if (same) return same;
    for (const other of own.filter(({ id }) => id !== window.id)) {
      const found = await popupIn(await rootOf(other), window);
      if (found) return this.#popups.set(window.id, found), found;
    }
    return null;
  }

  /** Chromium describes nothing until it is asked for an attribute, as a screen reader would ask. */
  async #wake(root: AtspiElement, { isPopup }: Window): Promise<void> {
    await root.attributes();
    if (isPopup || this.#pageless.has(root.key)) return;
    for (const end = performance.now() + WAKE_MS; performance.now() < end;) {
      const [page] = await root.matches(["showing"], ROLE_NUMBERS.document, 1);
      if (await page?.remote.get<number>("Accessible.ChildCount")) return;
      await delay(WAKE_POLL_MS);
    }
    this.#pageless.add(root.key);
  }

  async #appsOf(pid: number): Promise<AtspiElement[]> {
    const bus = await this.#connect();
    const apps = bus && await new Remote(bus, REGISTRY).call<Address[]>("Accessible.GetChildren");
    if (!bus || !apps) return [];
    if (this.#pids.size > MAX_REMEMBERED) this.#pids.clear();
    const own = await Promise.all(apps.map(async (address) => {
      const [peer] = address;
      if (!this.#pids.has(peer)) {
        const method = "org.freedesktop.DBus.GetConnectionUnixProcessID";
        this.#pids.set(peer, (await bus.call<[number]>(BUS_ITSELF, method, peer))?.[0] ?? 0);
      }
      if (this.#pids.get(peer) !== pid) return [];
      const app = new Remote(bus, address);
      const toolkit = this.#toolkits.get(peer) ?? await this.#askToolkit(app);
      return [new AtspiElement(app, { toolkit, peer, scale: 1, origin: () => ({ x: 0, y: 0 }) })];
    }));
    return own.flat();
  }

  async #askToolkit(app: Remote): Promise<Toolkit> {
    const [name, version] = await Promise.all(
      ["ToolkitName", "Version"].map((fact) => app.get<string>(`Application.${fact}`)),
    );
    const toolkit = toolkitOf(name, version);
    if (name && version) this.#toolkits.set(app.address[0], toolkit);
    return toolkit;
  }

  async #connect(): Promise<Bus | null> {
    if (this.#bus && !this.#bus.isClosed) return this.#bus;
    this.#pids.clear();
    this.#toolkits.clear();
    this.#popups.clear();
    this.#session ??= await Bus.open(this.sessionAddress);
    const launcher = { peer: "org.a11y.Bus", path: "/org/a11y/bus" };
    const address = await this.#session?.call<[string]>(launcher, "org.a11y.Bus.GetAddress");
    return this.#bus = address ? await Bus.open(address[0]) : null;
  }
}
