import type { ElementHandle, Frame, JSHandle } from "puppeteer-core";
import { isAway } from "../input_guard.ts";
import { MAX_FRAMES, MAX_NESTING } from "../limits.ts";
import { refusal } from "../refusals.ts";
import type { Box, Point } from "./page/controls.ts";
import { type Kit, KIT_EXPRESSION } from "./page/kit.ts";
import { closedRootOf, evaluateIsolated, isolated } from "./puppeteer_internals.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";

type Handled<Args> = { [Index in keyof Args]: Args[Index] | JSHandle<Args[Index]> };
type Call<Name extends keyof Kit> = [name: Name, ...args: Handled<Parameters<Kit[Name]>>];
type Answer<Name extends keyof Kit> = Awaited<ReturnType<Kit[Name]>>;

const invoke = (kit: Kit, name: string, ...args: unknown[]) =>
  (kit[name as keyof Kit] as (...args: unknown[]) => unknown)(...args);

export function isFrameAway(frame: Frame): boolean {
  const addresses: string[] = [];
  for (let at: Frame | null = frame; at; at = at.parentFrame()) addresses.push(at.url());
  return isAway(addresses);
}

/** One action's view into a tab. Disposing of it frees what it holds in the page. */
export class Probe {
  #kits = new Map<Frame, Promise<JSHandle<Kit>>>();
  #held: JSHandle[] = [];

  constructor(readonly session: Session, readonly tab: Tab, readonly signal: AbortSignal) {}

  /** Those that have a document. A lazy one that has not loaded would never answer. */
  get frames(): Frame[] {
    return this.tab.page.frames().filter((frame) => !frame.detached && frame.url() !== "");
  }

  /** Calls a function of the kit in a frame. */
  async call<Name extends keyof Kit>(
    frame: Frame,
    ...call: Call<Name>
  ): Promise<Answer<Name>> {
    const kit = await this.#kit(frame);
    return await kit.evaluate(invoke as never, ...call) as Answer<Name>;
  }

  /** Calls it in every frame. One that goes away meanwhile gives no result. */
  async callEverywhere<Name extends keyof Kit>(
    frames: Frame[],
    ...call: Call<Name>
  ): Promise<Answer<Name>[]> {
    const results = await Promise.allSettled(frames.map((one) => this.call(one, ...call)));
    return results.flatMap((result) => result.status === "fulfilled" ? [result.value] : []);
  }

  async element(ref: string): Promise<ElementHandle> {
    for (const frame of this.frames.slice(0, MAX_FRAMES)) {
      const found = await this.elementIn(frame, ref);
      if (found) return found;
    }
    throw refusal("browser-stale-ref");
  }

  elementIn(frame: Frame, ref: string): Promise<ElementHandle | null> {
    return this.#find(frame, "elementOf", Number(ref.slice(1)));
  }

  /** Where keys would go, or with a point of the page where a click would, however deep that is. */
  async target(point?: Point): Promise<ElementHandle> {
    let frame = this.tab.page.mainFrame();
    let root: JSHandle<ShadowRoot> | null = null;
    let found: ElementHandle | null = null;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      const inner: ElementHandle | null = point
        ? await this.#find(frame, "elementAt", root, point.x, point.y)
        : await this.#find(frame, "focused", root);
      const isDeeper = inner && (!root || await root.evaluate((a, b) => a.contains(b), inner));
      if (!isDeeper) break;
      found = inner;
      const content: Frame | null = await inner.contentFrame();
      root = content ? null : await closedRootOf(inner);
      if (root) this.#held.push(root);
      else if (!content) return found;
      else {
        const inside: Point | "turned" | undefined = point &&
          await this.call(frame, "intoFrame", inner, point);
        if (inside === "turned") throw refusal("browser-turned");
        point = inside;
        [frame, found] = [content, null];
      }
      if (depth === MAX_NESTING - 1) found = null;
    }
    if (!found) throw refusal("browser-page-changed");
    return found;
  }

  /** The frame elements that hold a frame, from the innermost out. */
  async holders(frame: Frame): Promise<ElementHandle[]> {
    const element = await frame.frameElement();
    if (!element) return [];
    const holder = await isolated(element);
    this.#held.push(element, holder);
    return [holder, ...await this.holders(holder.frame)];
  }

  /** Where an element is drawn in the tab's view. */
  async boxOf(element: ElementHandle): Promise<Box> {
    let box = await this.call(element.frame, "boxOf", element);
    for (const holder of await this.holders(element.frame)) {
      box = await this.call(holder.frame, "boxThroughFrame", holder, box);
    }
    return box;
  }

  /** Forgets its kits, for when a frame may have a new document. */
  refresh(): void {
    this.#kits.clear();
  }

  [Symbol.dispose](): void {
    for (const handle of this.#held.splice(0)) handle.dispose().catch(() => {});
  }

  async #find<Name extends keyof Kit>(
    frame: Frame,
    ...call: Call<Name>
  ): Promise<ElementHandle | null> {
    const handle: JSHandle = await (await this.#kit(frame)).evaluateHandle(
      invoke as never,
      ...call,
    );
    this.#held.push(handle);
    return handle.asElement() as ElementHandle | null;
  }

  #kit(frame: Frame): Promise<JSHandle<Kit>> {
    const kit = this.#kits.get(frame) ?? evaluateIsolated<Kit>(frame, KIT_EXPRESSION)
      .then((handle) => (this.#held.push(handle), handle));
    this.#kits.set(frame, kit);
    return kit;
  }
}
