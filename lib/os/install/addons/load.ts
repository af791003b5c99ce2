/**
 * A build puts the modules of this folder in place of the packages that have a native addon. Those
 * packages' own loaders search folders and obey variables, and would be code outside a signature.
 */
import { builtin } from "../../platform/builtin.ts";
import { LIBRARY } from "../layout.ts";
import { loadedRoot } from "../root.ts";

/**
 * Not through `require`, which would run a script in the addon's place: one that lies beside it, or
 * that a package.json names in a folder above this code. For compiled code, that is TMPDIR.
 */
export function loadAddon<Exports>(name: string): Exports {
  const path = `${loadedRoot(import.meta)}/${LIBRARY}/${name}.node`;
  const module = { exports: {} } as NodeJS.Module;
  builtin("node:process").dlopen(module, path);
  // lib/core/terminal/pty.ts looks here for the folder that holds spawn-helper.
  builtin("node:module").createRequire(import.meta.url).cache[path] = module;
  return module.exports;
}
