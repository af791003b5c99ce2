import type { Basics } from "./basics.ts";
import type { Roles } from "./roles.ts";

export interface Point {
  x: number;
  y: number;
}

/** A refusal's code, less its "browser-". */
type Obstacle = "stale-ref" | "hidden" | "disabled" | "covered" | "turned";

export interface Box extends Point {
  width: number;
  height: number;
}

/** Gets controls ready for input, and sets those that take no keys. Runs in the page: see kit.ts. */
export function controls(kit: Basics & Roles) {
  const MAX_DRAW_MS = 500;
  const PICKED = /^(date|time|datetime-local|month|week|color|range)$/;

  /** The innermost element that `pick` finds in `root` or the document, through open shadow roots. */
  function innermost(
    root: ShadowRoot | null,
    pick: (root: Document | ShadowRoot) => Element | null,
  ): Element | null {
    let found = pick(root ?? document);
    for (let inner; found?.shadowRoot && (inner = pick(found.shadowRoot)) && inner !== found;) {
      if (!kit.lineage(inner).includes(found)) break;
      found = inner;
    }
    return found;
  }

  const elementAt = (root: ShadowRoot | null, x: number, y: number) =>
    innermost(root, (within) => within.elementFromPoint(x, y));
  const focused = (root: ShadowRoot | null) => innermost(root, (one) => one.activeElement);

  function announce(element: Element): void {
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** The middle of a box, its own or its label's, where a click would reach the element. */
  function openPoint(element: Element): Point | "hidden" | "covered" {
    const labels = (element as HTMLInputElement).labels;
    const standIns = [element, ...(labels instanceof NodeList ? labels : [])];
    const points = standIns.flatMap((one) => [...one.getClientRects()]).flatMap((box) => {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      return left < right && top < bottom ? { x: (left + right) / 2, y: (top + bottom) / 2 } : [];
    });
    const open = points.find(({ x, y }) => {
      const hit = elementAt(null, x, y);
      return hit && kit.lineage(hit).some((one) => standIns.includes(one));
    });
    return open ?? (points.length > 0 ? "covered" : "hidden");
  }

  function reveal(element: Element): void {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }

  /** Whether it is drawn otherwise than moved and scaled. */
  function isTurned(element: Element): boolean {
    const { transform, rotate, scale, offsetPath } = getComputedStyle(element);
    const { m11, m22, m12, m21, m13, m23, m31, m32, m14, m24 } = new DOMMatrix(transform);
    return m11 <= 0 || m22 <= 0 ||
      [m12, m21, m13, m23, m31, m32, m14, m24].some((part) => Math.abs(part) > 1e-6) ||
      !/^(none|0deg)$/.test(rotate) || scale.includes("-") || offsetPath !== "none";
  }

  /** Where a frame's page starts inside this one, and how large one of its pixels is drawn. */
  function placeOf(frame: Element): { corner: Point; scale: Point } | "turned" {
    if (kit.lineage(frame).some(isTurned)) return "turned";
    const { left, top, width, height } = frame.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = frame as HTMLElement;
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    // Its own size is rounded to whole pixels.
    const ratio = (drawn: number, own: number) => Math.abs(drawn - own) < 1 ? 1 : drawn / own;
    const scale = { x: ratio(width, offsetWidth), y: ratio(height, offsetHeight) };
    const corner = {
      x: left + scale.x * (frame.clientLeft + parseFloat(paddingLeft)),
      y: top + scale.y * (frame.clientTop + parseFloat(paddingTop)),
    };
    return { corner, scale };
  }

  function boxOf(element: Element): Box {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  }

  /** Where a box of a frame's page is in this page. In a turned frame, that is all of the frame. */
  function boxThroughFrame(frame: Element, inner: Box): Box {
    const place = placeOf(frame);
    if (place === "turned") return boxOf(frame);
    const { corner, scale } = place;
    return {
      x: corner.x + scale.x * inner.x,
      y: corner.y + scale.y * inner.y,
      width: scale.x * inner.width,
      height: scale.y * inner.height,
    };
  }

  return {
    boxOf,
    boxThroughFrame,
    /** Where a point of this page is in a frame's page. */
    intoFrame(frame: Element, { x, y }: Point): Point | "turned" {
      const place = placeOf(frame);
      if (place === "turned") return place;
      return { x: (x - place.corner.x) / place.scale.x, y: (y - place.corner.y) / place.scale.y };
    },
    elementAt,
    focused,
    reveal,
    /** Where in its own frame to point at an element, after scrolling to it if need be. */
    aim(element: Element, mustBeEnabled: boolean): Point | Obstacle {
      if (!element.isConnected) return "stale-ref";
      if (mustBeEnabled && kit.isDisabled(element)) return "disabled";
      if (self !== top || typeof openPoint(element) === "string") reveal(element);
      return openPoint(element);
    },
    /** Where a point of a frame's page is in this page. */
    throughFrame(frame: Element, inner: Point): Point | Obstacle {
      if (placeOf(frame) === "turned") return "turned";
      const { x, y } = boxThroughFrame(frame, { ...inner, width: 0, height: 0 });
      const hit = elementAt(null, x, y);
      return hit === frame ? { x, y } : hit ? "covered" : "hidden";
    },
    /** Resolves once the page has been drawn again. */
    drawn(): Promise<unknown> {
      return new Promise((resolve) => {
        requestAnimationFrame(() => requestAnimationFrame(resolve));
        setTimeout(resolve, MAX_DRAW_MS);
      });
    },
    /** Focuses a field and selects what it holds. Says how it takes its text. */
    enter(element: Element): "line" | "lines" | "picked" | "not-field" | Obstacle {
      const isPicked = element instanceof HTMLInputElement && PICKED.test(element.type);
      if (!isPicked && !kit.takesText(element)) return "not-field";
      if (kit.isDisabled(element) || (element as HTMLInputElement).readOnly) return "disabled";
      if (!element.checkVisibility({ visibilityProperty: true })) return "hidden";
      (element as HTMLElement).focus();
      if (isPicked) return "picked";
      if (kit.isField(element)) element.select();
      else getSelection()?.selectAllChildren(element);
      return element instanceof HTMLInputElement ? "line" : "lines";
    },
    /** For a field with a picker. False if it does not take the value. */
    pick(element: Element, value: string): boolean {
      const input = element as HTMLInputElement;
      const before = input.value;
      input.value = value;
      const isTaken = input.value.toLowerCase() === value.toLowerCase();
      if (isTaken) announce(input);
      else input.value = before;
      return isTaken;
    },
    /** The labels of the options that these labels or values stand for. */
    optionLabels(element: Element, wanted: string[]): string[] | null {
      if (!(element instanceof HTMLSelectElement) || element.disabled) return null;
      if (!element.multiple && wanted.length !== 1) return null;
      const open = [...element.options].filter((option) => !option.matches(":disabled"));
      const found = wanted.flatMap((text) =>
        open.find(({ label }) => label === text) ?? open.find(({ value }) => value === text) ?? []
      );
      return found.length === wanted.length ? found.map(({ label }) => label) : null;
    },
    choose(element: Element, labels: string[]): void {
      const left = new Set(labels);
      for (const option of (element as HTMLSelectElement).options) {
        option.selected = !option.matches(":disabled") && left.delete(option.label);
      }
      announce(element);
    },
    /** Scrolls the nearest area around `element` that can, and returns how far along it is. */
    scroll(element: Element | null, right: number, down: number): { at: number; most: number } {
      const canScroll = (one: Element) =>
        /auto|scroll/.test(getComputedStyle(one).overflow) && !one.matches("html, body") &&
        (down ? one.scrollHeight > one.clientHeight : one.scrollWidth > one.clientWidth);
      const page = document.scrollingElement ?? document.documentElement;
      // Many apps keep the page still and scroll an area in its middle.
      const start = element ??
        (page.scrollHeight > innerHeight ? null : elementAt(null, innerWidth / 2, innerHeight / 2));
      const area = (start && kit.lineage(start).find(canScroll)) ?? page;
      area.scrollBy({ left: right, top: down, behavior: "instant" });
      return { at: Math.round(area.scrollTop), most: area.scrollHeight - area.clientHeight };
    },
  };
}
