/** Pond's icon as files. */
import { Buffer } from "node:buffer";
import { PNG } from "pngjs";
import { coverage, drawIcon } from "../../lib/apps/window/icon.ts";

const TILE = [0xf2, 0xf7, 0xf5];
/** Apple's icon grid, as shares of the canvas, and the blob's share of it. */
const TILE_SIDE = 824 / 1024;
const TILE_RADIUS = 185 / 1024;
const BLOB_SIDE = 5 / 8;
/** The side in pixels of each kind of entry in an .icns file. */
const ICNS_ENTRIES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 };

export function pngIcon(size: number): Buffer {
  return png(drawIcon(size), size);
}

/** For macOS, where an icon is a rounded tile. */
export function icnsIcon(): Buffer {
  const entries = Object.entries(ICNS_ENTRIES)
    .map(([type, size]) => icnsChunk(type, png(onTile(size), size)));
  return icnsChunk("icns", Buffer.concat(entries));
}

function icnsChunk(type: string, body: Buffer): Buffer {
  const head = Buffer.alloc(8);
  head.write(type);
  head.writeUInt32BE(head.length + body.length, 4);
  return Buffer.concat([head, body]);
}

function onTile(size: number): Uint8Array {
  const pixels = new Uint8Array(size * size * 4);
  const radius = size * TILE_RADIUS;
  const pastCorner = (at: number) =>
    Math.max(0, Math.abs(at + 0.5 - size / 2) - (size * TILE_SIDE / 2 - radius));
  const side = size * BLOB_SIDE;
  const margin = (size - side) / 2;
  const blob = drawIcon(side);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const at = (y * size + x) * 4;
      const inBlob = ((y - margin) * side + x - margin) * 4;
      const isOver = Math.min(x, y) >= margin && Math.max(x, y) < margin + side;
      const share = isOver ? blob[inBlob + 3] / 255 : 0;
      TILE.forEach((tile, i) => {
        pixels[at + i] = share ? tile + (blob[inBlob + i] - tile) * share : tile;
      });
      pixels[at + 3] = 255 * coverage(radius - Math.hypot(pastCorner(x), pastCorner(y)));
    }
  }
  return pixels;
}

function png(data: Uint8Array, size: number): Buffer {
  return PNG.sync.write({ width: size, height: size, data });
}
