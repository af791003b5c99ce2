/** What every install holds beside its code, bundled or compiled. */
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { BUILD_ID, LIBRARY } from "../../lib/os/install/layout.ts";
import { launcher } from "../../lib/os/install/launcher.ts";
import { EXECUTABLES } from "./bundle.ts";
import { template, write } from "./files.ts";
import { pngIcon } from "./icons.ts";
import { licences } from "./licences.ts";
import { ROOT } from "./run.ts";
import type { Target } from "./targets.ts";

const LINUX_ICON_SIZE = 256;

export function writeSharedFiles(root: string, bundles: string, { os }: Target): void {
  write(`${root}/${BUILD_ID}`, buildId(bundles));
  write(`${root}/${LIBRARY}/LICENSE`, licences(bundles));
  if (os !== "linux") return;
  for (const name of ["pond.desktop", "pond-link.desktop"]) {
    write(`${root}/share/applications/${name}`, template(name));
  }
  const icons = `${root}/share/icons/hicolor/${LINUX_ICON_SIZE}x${LINUX_ICON_SIZE}/apps`;
  write(`${icons}/pond.png`, pngIcon(LINUX_ICON_SIZE));
}

function buildId(bundles: string): string {
  const hash = createHash("sha256").update(Deno.version.deno)
    .update(Deno.readFileSync(`${ROOT}/deno.lock`));
  for (const name of EXECUTABLES) hash.update(launcher(name));
  for (const path of globSync("*/*", { cwd: bundles }).sort()) {
    hash.update(Deno.readFileSync(`${bundles}/${path}`));
  }
  return `${hash.digest("hex")}\n`;
}
