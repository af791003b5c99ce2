import { Unicode11Addon } from "@xterm/addon-unicode11";
import type { IUnicodeVersionProvider } from "@xterm/headless";

/** The character widths that the window uses. */
export const UNICODE: IUnicodeVersionProvider = (() => {
  let provider!: IUnicodeVersionProvider;
  const unicode = { register: (given: IUnicodeVersionProvider) => provider = given };
  new Unicode11Addon().activate({ unicode } as never);
  return provider;
})();
