/** An install whose executables are shell scripts that run the bundles on a copy of this Deno. */
import { cpSync } from "node:fs";
import { launcher } from "../../lib/os/install/launcher.ts";
import { executable, HELPER_APP, LIBRARY } from "../../lib/os/install/layout.ts";
import { copyAddons } from "./addons.ts";
import { EXECUTABLES } from "./bundle.ts";
import { write } from "./files.ts";
import { writeScriptHelperApp } from "./mac_app.ts";
import { writeSharedFiles } from "./shared_files.ts";
import { HOST } from "./targets.ts";

export async function writeBundledInstall(root: string, bundles: string): Promise<void> {
  const library = `${root}/${LIBRARY}`;
  for (const name of EXECUTABLES) {
    cpSync(`${bundles}/${name}`, library, { recursive: true });
    write(executable(root, name), launcher(name), 0o755);
  }
  hideLazyImports(`${library}/pond.js`);
  write(`${library}/package.json`, '{ "type": "module" }\n');
  Deno.copyFileSync(Deno.execPath(), `${library}/deno`);
  await copyAddons(HOST, library);
  if (HOST.os === "darwin") writeScriptHelperApp(`${root}/${HELPER_APP}`, HOST);
  writeSharedFiles(root, bundles, HOST);
}

/** At its start Deno parses every module that a literal names, even one that may never be loaded. */
function hideLazyImports(entry: string): void {
  const code = Deno.readTextFileSync(entry);
  write(entry, code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))"));
}
