/** The page's own fonts, for the signs that agent CLIs draw and few systems' fonts have, such as ⎿ and ⏵. */
import { readFileSync } from "node:fs";
import subsetFont from "subset-font";
import { ROOT } from "./run.ts";

const FAMILIES = {
  "Pond Symbols": "noto-sans-symbols",
  "Pond Symbols 2": "noto-sans-symbols-2",
};
/** Emoji are left to the system's coloured font. */
const RANGES = [[0x2190, 0x25ff], [0x2722, 0x2743], [0x276f, 0x276f], [0x2900, 0x2aff]];

/** Each is cut down to those ranges, since the whole fonts cost the window 12 MB. */
export async function fontFaces(): Promise<string> {
  const range = RANGES.map((ends) => `U+${ends.map((code) => code.toString(16)).join("-")}`);
  const signs = RANGES.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at))
  );
  const faces = Object.entries(FAMILIES).map(async ([family, name]) => {
    const file = `${ROOT}/node_modules/@fontsource/${name}/files/${name}-symbols-400-normal.woff2`;
    const font = await subsetFont(readFileSync(file), signs.join(""), { targetFormat: "woff2" });
    const source = `url(data:font/woff2;base64,${font.toString("base64")})`;
    return `@font-face { font-family: "${family}"; unicode-range: ${range}; src: ${source} }`;
  });
  return (await Promise.all(faces)).join("\n");
}
