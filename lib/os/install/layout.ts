import type { Executable } from "./permissions.ts";

/** Below an install's root: the native addons, and in a bundled install the code and its runtime. */
export const LIBRARY = "lib/pond";
/** Differs between any two builds that differ. */
export const BUILD_ID = `${LIBRARY}/build-id`;
/** Below the root of an install for macOS. Its executable is pond-computer. */
export const HELPER_APP = "Pond Computer.app";

export function executable(root: string, name: Executable): string {
  return `${root}/bin/${name}`;
}
