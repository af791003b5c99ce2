/**
 * A build puts the modules of this folder in place of the packages that have a native addon. Those
 * packages' own loaders search folders and obey variables, and would be code outside a signature.
 */
import { createRequire } from "node:module";
import { LIBRARY } from "../layout.ts";
import { loadedRoot } from "../root.ts";

export function loadAddon<Exports>(name: string): Exports {
  return createRequire(import.meta.url)(`${loadedRoot(import.meta)}/${LIBRARY}/${name}.node`);
}
