import { PNG } from "pngjs";
import type { Bitmap } from "../desktop/bitmap.ts";

const RGB = { colorType: 2, inputColorType: 2, inputHasAlpha: false };
/** Screens are mostly flat colour, which zlib's quick levels pack well with no filter. */
const QUICK = { filterType: 0, deflateLevel: 2, deflateStrategy: 0 };

/** In base64. */
export function encodePng({ width, height, pixels }: Bitmap): string {
  const data = new Uint8Array(width * height * 3);
  for (let at = 0, out = 0; at < width * height; at++) {
    data[out++] = pixels[at] >> 16;
    data[out++] = pixels[at] >> 8;
    data[out++] = pixels[at];
  }
  return PNG.sync.write({ width, height, data }, { ...RGB, ...QUICK }).toString("base64");
}
