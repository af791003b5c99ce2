export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}

/** Null when they share no area. */
export function intersection(a: Rect, b: Rect): Rect | null {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

export function overlap(a: Rect, b: Rect): number {
  const shared = intersection(a, b);
  return shared ? shared.width * shared.height : 0;
}

/** The shared area over the joint area: 1 for equal rectangles. */
export function likeness(a: Rect, b: Rect): number {
  const shared = overlap(a, b);
  return shared && shared / (a.width * a.height + b.width * b.height - shared);
}

export function centre({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function grown({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function union(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** Where a point of an image of `area` lies in `area`. */
export function fromImage(point: Point, image: Size, area: Rect): Point {
  return {
    x: area.x + point.x * area.width / image.width,
    y: area.y + point.y * area.height / image.height,
  };
}
