import type { Executable } from "./permissions.ts";

/** Where the bundles, the runtime and the native addons are, below an install's root. */
export const LIBRARY = "lib/pond";
/** Differs between any two builds that differ. */
export const BUILD_ID = `${LIBRARY}/build-id`;

/** The root of the install that an executable's entry module was loaded from. */
export function installRoot(entry: ImportMeta): string {
  return entry.dirname!.slice(0, -LIBRARY.length - 1);
}

export function executable(root: string, name: Executable): string {
  return `${root}/bin/${name}`;
}
