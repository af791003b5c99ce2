import { minifySync } from "vite";

/**
 * Deno holds a program's text more than once, and V8 takes two bytes for each character unless all
 * fit in one. Every name stays, for the log of faults and for functions that go to a worker as text.
 */
export function compact(code: string): string {
  const { code: tight, errors } = minifySync("bundle.mjs", code, {
    compress: false,
    mangle: false,
  });
  if (errors.length > 0) throw new Error(`The bundle does not parse: ${errors[0].message}`);
  // An escape would mean something else in raw text or after a backslash.
  return tight.replace(
    /String\.raw`(?:[^`\\]|\\.)*`|\\.|([\u0080-\uffff])/g,
    (match, wide) => wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}` : match,
  );
}
