import { Unicode11Addon } from "@xterm/addon-unicode11";
import type { IUnicodeVersionProvider } from "@xterm/headless";

/** The character widths that the window uses. */
export const UNICODE: IUnicodeVersionProvider = (() => {
  let provider!: IUnicodeVersionProvider;
  const unicode = { register: (given: IUnicodeVersionProvider) => provider = given };
  new Unicode11Addon().activate({ unicode } as never);
  return provider;
})();

/** How many bytes a character takes that starts with `first`, which is not ASCII. */
export function sizeOf(first: number): number {
  return first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

/** Decodes one valid character that is not ASCII. */
export function codeAt(bytes: Uint8Array, start: number, end: number): number {
  let code = bytes[start] & 0x7f >> end - start;
  for (let at = start + 1; at < end; at++) code = code << 6 | bytes[at] & 0x3f;
  return code;
}
