import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import type { Bitmap } from "../desktop/bitmap.ts";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const BIT_DEPTH = 8;
const TRUE_COLOUR = 2;
/** Screens are mostly flat colour, which the quick levels already pack well. */
const LEVEL = 2;

/** In base64. */
export function encodePng({ width, height, pixels }: Bitmap): string {
  // Each row starts with its filter, and 0 is none.
  const rows = new Uint8Array((1 + width * 3) * height);
  for (let y = 0, out = 0, at = 0; y < height; y++) {
    out++;
    for (let x = 0; x < width; x++, at++) {
      rows[out++] = pixels[at] >> 16;
      rows[out++] = pixels[at] >> 8;
      rows[out++] = pixels[at];
    }
  }
  return packPng(rows, { width, height, colourType: TRUE_COLOUR }).toString("base64");
}

/** `rows` are scan lines of 8-bit channels, each after its filter byte. */
export function packPng(
  rows: Uint8Array,
  { width, height, colourType }: { width: number; height: number; colourType: number },
): Buffer {
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", word(width), word(height), Uint8Array.of(BIT_DEPTH, colourType, 0, 0, 0)),
    chunk("IDAT", deflateSync(rows, { level: LEVEL })),
    chunk("IEND"),
  ]);
}

function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([word(body.length - type.length), body, word(crc32(body) >>> 0)]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
