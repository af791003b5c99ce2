/** Builds a relocatable install: `scripts/build [FOLDER]`. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { BUILD_ID } from "../lib/os/install/layout.ts";
import { bundleAll } from "./packaging/bundle.ts";
import { writeBundledInstall } from "./packaging/bundled_install.ts";
import { scratchFolder } from "./packaging/files.ts";
import { ROOT } from "./packaging/run.ts";

const target = resolve(Deno.args[0] ?? join(ROOT, "dist"));
if (
  existsSync(target) && !existsSync(join(target, BUILD_ID)) && [...Deno.readDirSync(target)].length
) {
  console.error(`${target} holds something other than a build of Pond. Name an empty folder.`);
  Deno.exit(2);
}
// Built aside and then moved, so that a running Pond never sees half of it.
const fresh = `${target}.new-${Deno.pid}`;
const stale = `${target}.old-${Deno.pid}`;
try {
  console.error(`Building Pond into ${target}`);
  using bundles = scratchFolder();
  await bundleAll(bundles.path);
  await writeBundledInstall(fresh, bundles.path);
  if (existsSync(target)) Deno.renameSync(target, stale);
  Deno.renameSync(fresh, target);
} finally {
  for (const folder of [fresh, stale].filter(existsSync)) {
    Deno.removeSync(folder, { recursive: true });
  }
}
