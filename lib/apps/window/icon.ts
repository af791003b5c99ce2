/** Pond's icon, a blob with two eyes, as RGBA pixels. */

export const ICON_SIZE = 128;

const BODY = [0x4f, 0xc4, 0xb5];
const INK = [0x14, 0x2a, 0x2c];

export function drawIcon(size = ICON_SIZE): Uint8Array {
  const pixels = new Uint8Array(size * size * 4);
  const scale = size / ICON_SIZE;
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const [x, y] = [column / scale, row / scale];
      // A tall upper half on a squat lower one.
      const body = coverage(depth(x - 64, y - 76, 58, y < 76 ? 62 : 40) * scale);
      const eye = coverage(depth(Math.abs(x - 64) - 19, y - 68, 7, 10) * scale);
      const at = (row * size + column) * 4;
      for (let i = 0; i < 3; i++) pixels[at + i] = BODY[i] + (INK[i] - BODY[i]) * eye;
      pixels[at + 3] = body * 255;
    }
  }
  return pixels;
}

/** How much of a pixel lies in a shape, from 0 to 1, when its centre is that many pixels inside. */
export function coverage(depth: number): number {
  return Math.max(0, Math.min(1, depth + 0.5));
}

/** About how far (x, y) lies inside an ellipse around the origin. */
function depth(x: number, y: number, radiusX: number, radiusY: number): number {
  return (1 - Math.hypot(x / radiusX, y / radiusY)) * Math.min(radiusX, radiusY);
}
