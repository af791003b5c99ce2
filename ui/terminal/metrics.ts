import { MAX_COLS, MAX_ROWS } from "../../lib/base/limits.ts";
import { usesWebgl } from "../model/appearance.ts";

export interface Size {
  cols: number;
  rows: number;
}

/** WebGL draws box characters to fill the cell. A font's own would leave gaps between rows. */
export function lineHeight(): number {
  return usesWebgl.value ? 1.15 : 1;
}

/** The pane's padding, the scrollbar and the agent's header, in pixels. */
const FRAME = { width: 30, height: 100 };

export function fontFamily(): string {
  return getComputedStyle(document.documentElement).getPropertyValue("--font-mono");
}

/** About what a terminal will measure once it is shown. */
export function estimateSize(fontSize: number): Size {
  const context = document.createElement("canvas").getContext("2d")!;
  context.font = `${fontSize}px ${fontFamily()}`;
  const cell = context.measureText("W");
  const cellHeight = (cell.fontBoundingBoxAscent + cell.fontBoundingBoxDescent) * lineHeight();
  const { clientWidth, clientHeight } = document.querySelector("main")!;
  const within = (count: number, least: number, most: number) =>
    Math.min(most, Math.max(least, Math.floor(count) || 0));
  return {
    cols: within((clientWidth - FRAME.width) / cell.width, 40, MAX_COLS),
    rows: within((clientHeight - FRAME.height) / cellHeight, 10, MAX_ROWS),
  };
}
