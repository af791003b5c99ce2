import { encode } from "fast-png";
import type { Bitmap } from "../desktop/bitmap.ts";

/** Screens are mostly flat colour, which the quick levels already pack well. */
const LEVEL = 2;

/** In base64. */
export function encodePng({ width, height, pixels }: Bitmap): string {
  const data = new Uint8Array(width * height * 3);
  for (let at = 0, out = 0; at < width * height; at++) {
    data[out++] = pixels[at] >> 16;
    data[out++] = pixels[at] >> 8;
    data[out++] = pixels[at];
  }
  return encode({ width, height, data, channels: 3 }, { zlib: { level: LEVEL } }).toBase64();
}
