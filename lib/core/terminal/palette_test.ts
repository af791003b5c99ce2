import assert from "node:assert/strict";
import { ANSI_NAMES, PALETTES } from "./palette.ts";

function luminance(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

Deno.test("text colours meet WCAG AA, but for those named after the background", () => {
  for (const [theme, exempt] of [["light", ["white", "brightWhite"]], ["dark", ["black"]]]) {
    const palette = PALETTES[theme];
    for (const name of ["foreground", ...ANSI_NAMES].filter((name) => !exempt.includes(name))) {
      const [low, high] = [palette[name], palette.background].map(luminance).sort((a, b) => a - b);
      assert.ok((high + 0.05) / (low + 0.05) >= 4.5, `${theme} ${name}`);
    }
  }
});
