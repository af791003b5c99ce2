import { refusal } from "../../lib/features/computer/refusals.ts";
import { BACKDROP, compose } from "../desktop/bitmap.ts";
import type { Desktop, Window } from "../desktop/desktop.ts";
import { displayOf } from "../desktop/display_of.ts";
import { intersection, overlap, type Rect, type Size } from "../geometry.ts";
import { encodePng } from "./png.ts";

interface Limit {
  edge: number;
  pixels: number;
  /** How far beyond the display's own pixels to enlarge. */
  zoom: number;
}

/** Claude's API shrinks a larger image, and points read from it would then be wrong. */
export const SCREENSHOT: Limit = { edge: 1568, pixels: 1_150_000, zoom: 1 };
export const ZOOM: Limit = { ...SCREENSHOT, zoom: 4 };
/** For the window. Even noise of this size fits in one message. */
export const THUMBNAIL: Limit = { edge: 640, pixels: 200_000, zoom: 1 };

export function fit(area: Size, scale: number, limit: Limit): Size {
  const factor = Math.min(
    scale * limit.zoom,
    limit.edge / Math.max(area.width, area.height),
    Math.sqrt(limit.pixels / (area.width * area.height)),
  );
  const scaled = (length: number) => Math.max(1, Math.floor(length * factor + 1e-6));
  return { width: scaled(area.width), height: scaled(area.height) };
}

export interface Subject {
  /** From the front. */
  windows: Window[];
  area: Rect;
  limit: Limit;
  /** The parts of a window to leave out. */
  hide?(window: Window): Promise<Rect[]>;
}

const BLANK = { width: 1, height: 1, pixels: Uint32Array.of(BACKDROP) };

/** A PNG of `area` that holds `windows` and nothing else. It is partial if one of them was not drawn. */
export async function picture(
  desktop: Desktop,
  { windows, area, limit, hide }: Subject,
): Promise<Size & { png: string; isPartial: boolean }> {
  const inside = windows.filter(({ bounds }) => overlap(bounds, area) > 0).reverse();
  const [bitmaps, hidden] = await Promise.all([
    Promise.all(inside.map((window) => desktop.capture(window))),
    Promise.all(inside.map((window) => hide?.(window) ?? [])),
  ]);
  const layers = inside.flatMap(({ bounds }, index) => {
    const parts = hidden[index].flatMap((part) => intersection(part, bounds) ?? []);
    const blanks = parts.map((part) => ({ bounds: part, bitmap: BLANK }));
    return bitmaps[index] ? [{ bounds, bitmap: bitmaps[index] }, ...blanks] : [];
  });
  if (inside.length > 0 && layers.length === 0) throw refusal("computer-no-capture");
  const isPartial = bitmaps.some((bitmap) => !bitmap || bitmap.isPartial);
  const size = fit(area, displayOf(desktop.displays(), area).scale, limit);
  return { ...size, png: encodePng(compose(layers, area, size)), isPartial };
}
