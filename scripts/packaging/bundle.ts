/** Bundles each executable with only the code that it imports. */
import { globSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Executable, PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { buildPage } from "../build_page.ts";
import { ADDONS } from "./addons.ts";
import { compact } from "./compact.ts";
import { scratchFolder, write } from "./files.ts";
import { packageComments } from "./licences.ts";
import { ROOT, run } from "./run.ts";

export const EXECUTABLES = Object.keys(PERMISSIONS) as Executable[];

/** Leaves in `folder/NAME/` the entry `NAME.js` and every file that it loads, addons apart. */
export async function bundleAll(folder: string): Promise<void> {
  using scratch = scratchFolder();
  const importMap = `${scratch.path}/imports.json`;
  write(importMap, JSON.stringify({ imports: bundledImports() }));
  // The first bundle on a machine fetches esbuild, and several at once spoil each other's copy.
  write(`${folder}/pond-app/page.html`, await buildPage());
  await Promise.all(EXECUTABLES.map((name) => bundle(name, `${folder}/${name}`, importMap)));
}

/** The imports of deno.json, with Pond's own loader in place of each package that has an addon. */
function bundledImports(): Record<string, string> {
  const { imports } = JSON.parse(Deno.readTextFileSync(`${ROOT}/deno.json`));
  for (const [name, specifier] of Object.entries<string>(imports)) {
    imports[`${name}/`] = `${specifier.replace("npm:", "npm:/")}/`;
  }
  for (const [addon, { from }] of Object.entries(ADDONS)) {
    imports[from] = pathToFileURL(`${ROOT}/lib/os/install/addons/${addon}.ts`).href;
  }
  return imports;
}

async function bundle(name: Executable, folder: string, importMap: string): Promise<void> {
  await run(Deno.execPath(), [
    "bundle",
    "--quiet",
    "--no-lock",
    "--node-modules-dir=manual",
    `--import-map=${importMap}`,
    // Only `pond` is split, so that a hook does not load the MCP server. A process that runs
    // through an upgrade must have all its code from the start.
    ...(name === "pond" ? ["--code-splitting"] : []),
    `--outdir=${folder}`,
    `bins/${name}.ts`,
  ], { cwd: ROOT });
  for (const file of globSync("*.js", { cwd: folder })) {
    const path = `${folder}/${file}`;
    const code = withLateRequire(withoutOptionalPackages(Deno.readTextFileSync(path)));
    write(path, name === "pond-ptyd" ? `${compact(code)}\n${packageComments(code)}\n` : code);
  }
}

/**
 * Some libraries try to load a package that may not be there. Deno would look for it in each folder
 * above the code, and a compiled executable's code counts as lying in the temporary folder.
 */
function withoutOptionalPackages(code: string): string {
  return code.replace(
    /\b(?:__require|import)\(\s*(?:\/\*.*\*\/\s*)?"(?!node:|\.\/)([^"]+)"\s*\)/g,
    '(() => { throw new Error("Pond does not include $1."); })()',
  );
}

/** Loading `node:module` takes longer than Deno's own start, and most commands never `require`. */
function withLateRequire(code: string): string {
  return code.replace(
    /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(.*\n/m,
    `var __realRequire, __require = (id) =>
  (__realRequire ??= process.getBuiltinModule("node:module").createRequire(import.meta.url))(id);\n`,
  );
}
