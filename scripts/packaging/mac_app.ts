/** Pond.app and Pond Computer.app. Not yet run on macOS. */
import { dirname, relative } from "node:path";
import { executable, HELPER_APP, LIBRARY } from "../../lib/os/install/layout.ts";
import { VERSION } from "../../lib/base/version.ts";
import { template, write } from "./files.ts";
import { icnsIcon } from "./icons.ts";
import type { Target } from "./targets.ts";

export const APP = "Pond.app";
/** Below Pond.app: the install's root. */
export const APP_ROOT = "Contents/Resources";

/**
 * Moves a compiled install into a new Pond.app. Its code goes where codesign looks for nested code,
 * and links keep the root's layout the same as on Linux.
 */
export function moveIntoApp(install: string, app: string, target: Target): void {
  const contents = `${app}/Contents`;
  const root = `${app}/${APP_ROOT}`;
  const helper = `${contents}/Helpers/${HELPER_APP}`;
  move(install, root);
  moveAndLink(`${root}/bin`, `${contents}/MacOS`);
  moveAndLink(`${contents}/MacOS/pond-computer`, `${helper}/Contents/MacOS/pond-computer`);
  link(`${root}/${HELPER_APP}`, helper);
  for (const { name } of [...Deno.readDirSync(`${root}/${LIBRARY}`)]) {
    if (!name.endsWith(".node") && name !== "spawn-helper") continue;
    moveAndLink(`${root}/${LIBRARY}/${name}`, `${contents}/Frameworks/${name}`);
  }
  describe(app, "Pond.plist", target);
  describe(helper, "Computer.plist", target);
}

/** For a bundled install, in whose root `app` lies. */
export function writeScriptHelperApp(app: string, target: Target): void {
  const launcher = executable("${0%/*}/../../..", "pond-computer");
  write(`${app}/Contents/MacOS/pond-computer`, `#!/bin/sh\nexec "${launcher}" "$@"\n`, 0o755);
  describe(app, "Computer.plist", target);
}

let icon: Uint8Array | undefined;

function describe(app: string, plist: string, { arch }: Target): void {
  const values = { VERSION, ARCHITECTURE: arch === "x64" ? "x86_64" : arch };
  write(`${app}/Contents/Info.plist`, template(plist, values));
  write(`${app}/Contents/Resources/Pond.icns`, icon ??= icnsIcon());
}

function move(from: string, to: string): void {
  Deno.mkdirSync(dirname(to), { recursive: true });
  Deno.renameSync(from, to);
}

function link(path: string, target: string): void {
  Deno.symlinkSync(relative(dirname(path), target), path);
}

function moveAndLink(from: string, to: string): void {
  move(from, to);
  link(from, to);
}
