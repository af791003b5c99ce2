import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { inflateSync } from "node:zlib";

/** Reads an unfiltered true-colour PNG with one data chunk, from base64. */
export function readPng(base64) {
  const file = Buffer.from(base64, "base64");
  assert.equal(file.toString("latin1", 1, 4), "PNG");
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const rows = inflateSync(file.subarray(41, 41 + file.readUInt32BE(33)));
  return {
    width,
    height,
    /** Whether any pixel of an area is dark. */
    hasInk(area) {
      for (let y = area.y; y < area.y + area.height; y++) {
        const start = y * (1 + width * 3) + 1 + area.x * 3;
        if (rows.subarray(start, start + area.width * 3).some((level) => level < 128)) return true;
      }
      return false;
    },
    /** The box around the pixels of a `#rrggbb` colour, with its middle, or null. */
    find(colour) {
      const wanted = parseInt(colour.slice(1), 16);
      let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          if (rows.readUIntBE(y * (1 + width * 3) + 1 + x * 3, 3) !== wanted) continue;
          left = Math.min(left, x), right = Math.max(right, x), top = Math.min(top, y), bottom = y;
        }
      }
      const middle = { x: left + right >> 1, y: top + bottom >> 1 };
      return right < 0
        ? null
        : { left, top, width: right - left + 1, height: bottom - top + 1, middle };
    },
  };
}
