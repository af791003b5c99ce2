import type { Basics } from "./basics.ts";
import type { Roles } from "./roles.ts";

export interface Point {
  x: number;
  y: number;
}

/** A refusal's code, less its "browser-". */
type Obstacle = "stale-ref" | "hidden" | "disabled" | "covered";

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

  /** Where a frame's page starts inside this one. */
  function contentCorner(frame: Element): Point {
    const { left, top } = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    return {
      x: left + frame.clientLeft + parseFloat(paddingLeft),
      y: top + frame.clientTop + parseFloat(paddingTop),
    };
  }

  return {
    contentCorner,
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
      const corner = contentCorner(frame);
      const point = { x: corner.x + inner.x, y: corner.y + inner.y };
      const hit = elementAt(null, point.x, point.y);
      return hit === frame ? point : hit ? "covered" : "hidden";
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
