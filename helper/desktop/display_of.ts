import { overlap, type Rect } from "../geometry.ts";
import type { Display } from "./desktop.ts";

/** The display that shows most of `area`. */
export function displayOf(displays: Display[], area: Rect): Display {
  return displays.reduce((best, one) =>
    overlap(one.bounds, area) > overlap(best.bounds, area) ? one : best
  );
}
