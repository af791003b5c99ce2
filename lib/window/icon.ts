/** The window's icon, a blob with two eyes, as RGBA pixels. */

export const ICON_SIZE = 128;

const BODY = [0x4f, 0xc4, 0xb5];
const INK = [0x14, 0x2a, 0x2c];

export function drawIcon(): Uint8Array {
  const pixels = new Uint8Array(ICON_SIZE * ICON_SIZE * 4);
  for (let y = 0; y < ICON_SIZE; y++) {
    for (let x = 0; x < ICON_SIZE; x++) {
      // A tall upper half on a squat lower one.
      const body = coverage(x - 64, y - 76, 58, y < 76 ? 62 : 40);
      const eye = coverage(Math.abs(x - 64) - 19, y - 68, 7, 10);
      const colour = BODY.map((channel, i) => channel + (INK[i] - channel) * eye);
      pixels.set([...colour, body * 255], (y * ICON_SIZE + x) * 4);
    }
  }
  return pixels;
}

/** How much of the pixel at (x, y) lies in an ellipse around the origin, from 0 to 1. */
function coverage(x: number, y: number, radiusX: number, radiusY: number): number {
  const depth = (1 - Math.hypot(x / radiusX, y / radiusY)) * Math.min(radiusX, radiusY);
  return Math.max(0, Math.min(1, depth + 0.5));
}
