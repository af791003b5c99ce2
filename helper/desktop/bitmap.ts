import { intersection, type Rect, type Size } from "../geometry.ts";

/** Rows of blue, green, red and an unused byte, as both systems give them. */
export interface Bitmap extends Size {
  pixels: Uint32Array;
  /** The app did not draw all of it, and the rest is the backdrop. */
  isPartial?: boolean;
}

/** Where nothing that the agent may see is. */
export const BACKDROP = 0x404040;

/** Paints `layers`, the last on top, into an image of `area`. Each pixel averages what it covers. */
export function compose(
  layers: { bitmap: Bitmap; bounds: Rect }[],
  area: Rect,
  size: Size,
): Bitmap {
  const image = { ...size, pixels: new Uint32Array(size.width * size.height).fill(BACKDROP) };
  const [zoomX, zoomY] = [size.width / area.width, size.height / area.height];
  for (const { bitmap, bounds } of layers) {
    const [x, y] = [
      Math.round((bounds.x - area.x) * zoomX),
      Math.round((bounds.y - area.y) * zoomY),
    ];
    const width = Math.round((bounds.x + bounds.width - area.x) * zoomX) - x;
    const height = Math.round((bounds.y + bounds.height - area.y) * zoomY) - y;
    paint(image, bitmap, { x, y, width, height });
  }
  return image;
}

function paint(image: Bitmap, source: Bitmap, place: Rect): void {
  const part = intersection(place, { x: 0, y: 0, width: image.width, height: image.height });
  if (!part) return;
  /** Where in the source each pixel of `part` starts, along one axis, and where the last ends. */
  const edges = (start: number, count: number, from: number, to: number) =>
    Int32Array.from({ length: count + 1 }, (_, index) => Math.floor((start + index) * from / to));
  const columns = edges(part.x - place.x, part.width, source.width, place.width);
  const rows = edges(part.y - place.y, part.height, source.height, place.height);
  const { pixels, width } = source;
  for (let row = 0; row < part.height; row++) {
    const top = rows[row];
    const bottom = Math.max(rows[row + 1], top + 1);
    let out = (part.y + row) * image.width + part.x;
    for (let column = 0; column < part.width; column++) {
      const left = columns[column];
      const right = Math.max(columns[column + 1], left + 1);
      const count = (bottom - top) * (right - left);
      if (count === 1) {
        image.pixels[out++] = pixels[top * width + left] & 0xffffff;
        continue;
      }
      let red = 0, green = 0, blue = 0;
      for (let y = top; y < bottom; y++) {
        for (let at = y * width + left, end = y * width + right; at < end; at++) {
          red += pixels[at] >> 16 & 255;
          green += pixels[at] >> 8 & 255;
          blue += pixels[at] & 255;
        }
      }
      image.pixels[out++] = red / count << 16 | green / count << 8 | blue / count;
    }
  }
}
