import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromImage } from "../geometry.ts";
import { BACKDROP, compose } from "./bitmap.ts";
import { fit, SCREENSHOT } from "../image/picture.ts";

const flat = (width, height, colour) => ({
  width,
  height,
  pixels: new Uint32Array(width * height).fill(colour),
});

Deno.test("a shrunken pixel is the average of those that it covers", () => {
  const bitmap = { width: 2, height: 1, pixels: Uint32Array.of(0xff000000, 0xfffe8002) };
  const bounds = { x: 0, y: 0, width: 2, height: 1 };
  const { pixels } = compose([{ bitmap, bounds }], { ...bounds, width: 4 }, {
    width: 2,
    height: 1,
  });
  assert.deepEqual([...pixels], [0x7f4001, BACKDROP]);
});

Deno.test("a pixel that shows a window maps into it, on any display at any scale", async () => {
  const place = fc.integer({ min: -4000, max: 4000 });
  const length = fc.integer({ min: 300, max: 3000 });
  const display = fc.record({ x: place, y: place, width: length, height: length });
  const check = (area, scale, right, down) => {
    const bounds = { x: area.x + right, y: area.y + down, width: 60, height: 40 };
    const size = fit(area, scale, SCREENSHOT);
    assert.ok(size.width * size.height <= SCREENSHOT.pixels);
    const { pixels } = compose([{ bitmap: flat(60 * scale, 40 * scale, 1), bounds }], area, size);
    for (const at of [pixels.indexOf(1), pixels.lastIndexOf(1)]) {
      const middle = { x: at % size.width + 0.5, y: Math.floor(at / size.width) + 0.5 };
      const { x, y } = fromImage(middle, size, area);
      assert.ok(Math.abs(x - bounds.x - 30) <= 30.001 && Math.abs(y - bounds.y - 20) <= 20.001);
    }
  };
  await fc.assert(fc.property(display, fc.constantFrom(1, 2), fc.nat(240), fc.nat(260), check));
});
