/** A long table makes its cells on demand and may have billions, so those that show are found by place. */
import type { Point, Rect } from "../../geometry.ts";

const MAX_CELLS = 2000;
/** How far to go on from a point that is in no cell. No row is thinner. */
const STEP = 10;
/** Where across the table to look for rows. Its columns may not fill it. */
const ACROSS = [1 / 2, 1 / 4, 1 / 16];

interface Cell {
  bounds(): Promise<Rect | null>;
}

/** Row by row. */
export async function cellsIn<One extends Cell>(
  area: Rect,
  under: (point: Point) => Promise<One | null>,
): Promise<One[]> {
  /** One place in each cell on a line through `point`. */
  async function along(axis: "x" | "y", point: Point): Promise<number[]> {
    const size = axis === "x" ? "width" : "height";
    const places: number[] = [];
    for (let at = area[axis] + 1; at < area[axis] + area[size];) {
      const bounds = await (await under({ ...point, [axis]: at }))?.bounds();
      const end = bounds ? bounds[axis] + bounds[size] : at;
      if (end > at) places.push(at);
      at = end > at ? end + 2 : at + STEP;
    }
    return places;
  }

  for (const x of ACROSS.map((part) => area.x + area.width * part)) {
    const rows = await along("y", { x, y: 0 });
    if (rows.length === 0) continue;
    const columns = await along("x", { x: 0, y: rows[rows.length >> 1] });
    const points = rows.flatMap((y) => columns.map((x) => ({ x, y }))).slice(0, MAX_CELLS);
    return (await Promise.all(points.map(under))).filter((cell) => cell !== null);
  }
  return [];
}
