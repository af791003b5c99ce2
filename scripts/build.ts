/** Builds a relocatable install: `scripts/build [FOLDER]`. */
import { createHash } from "node:crypto";
import { cpSync, existsSync, globSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import process from "node:process";
import { launcher } from "../lib/install/launcher.ts";
import { BUILD_ID, executable, LIBRARY } from "../lib/install/layout.ts";
import { type Executable, PERMISSIONS } from "../lib/install/permissions.ts";
import { buildPage } from "./build_page.ts";

const ROOT = dirname(import.meta.dirname!);
const TARGET = `${process.platform}-${process.arch}`;
const NAPI_TARGET = process.platform === "linux" ? `${TARGET}-gnu` : TARGET;

/** Packages with a native addon stay out of the bundles. These are the files that each needs. */
const NATIVE_PACKAGES: Record<string, string[]> = {
  "node-pty": ["lib/*.js", `prebuilds/${TARGET}/*`],
  "webview-napi": ["*.js", "*.cjs", `*.${NAPI_TARGET}.node`],
  "@napi-rs/keyring": ["*.js", `../keyring-${NAPI_TARGET}/*.node`],
};

async function bundle(name: Executable, library: string): Promise<void> {
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: [
      "bundle",
      "--quiet",
      ...Object.keys(NATIVE_PACKAGES).map((name) => `--external=${name}`),
      // Only `pond` is split, so that a hook does not load the MCP server. A process that runs
      // through an upgrade must have all its code from the start.
      ...(name === "pond" ? ["--code-splitting"] : []),
      `--outdir=${library}`,
      `bins/${name}.ts`,
    ],
    cwd: ROOT,
  }).spawn().status;
  if (!success) throw new Error(`${name} did not bundle.`);
}

/** At its start Deno parses every module that a literal names, even one that may never be loaded. */
function hideLazyImports(entry: string): void {
  const code = Deno.readTextFileSync(entry);
  Deno.writeTextFileSync(
    entry,
    code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))"),
  );
}

function copyNativePackages(library: string): void {
  for (const [name, patterns] of Object.entries(NATIVE_PACKAGES)) {
    const from = Deno.realPathSync(join(ROOT, "node_modules", name));
    for (const path of globSync(["package.json", "LICENSE", ...patterns], { cwd: from })) {
      if (path.endsWith(".test.js")) continue;
      // An addon from a platform package goes beside its loader, which looks there first.
      const to = join(library, "node_modules", name, path.startsWith("..") ? basename(path) : path);
      cpSync(join(from, path), to, { dereference: true });
      if (basename(path) === "spawn-helper") Deno.chmodSync(to, 0o755);
    }
  }
}

function buildId(root: string): string {
  const hash = createHash("sha256").update(Deno.version.deno).update(
    Deno.readFileSync(`${ROOT}/deno.lock`),
  );
  for (const path of globSync(["bin/*", `${LIBRARY}/*.{js,html}`], { cwd: root }).sort()) {
    hash.update(Deno.readFileSync(join(root, path)));
  }
  return `${hash.digest("hex")}\n`;
}

async function build(root: string): Promise<void> {
  const library = join(root, LIBRARY);
  const names = Object.keys(PERMISSIONS) as Executable[];
  for (const folder of [library, join(root, "bin")]) Deno.mkdirSync(folder, { recursive: true });
  // The first bundle on a machine fetches esbuild, and several at once spoil each other's copy.
  const page = await buildPage();
  await Promise.all(names.map((name) => bundle(name, library)));
  hideLazyImports(join(library, "pond.js"));
  Deno.writeTextFileSync(join(library, "page.html"), page);
  Deno.writeTextFileSync(join(library, "package.json"), '{ "type": "module" }\n');
  Deno.copyFileSync(Deno.execPath(), join(library, "deno"));
  Deno.copyFileSync(join(ROOT, "LICENSE"), join(library, "LICENSE"));
  copyNativePackages(library);
  for (const name of names) {
    Deno.writeTextFileSync(executable(root, name), launcher(name), { mode: 0o755 });
  }
  Deno.writeTextFileSync(join(root, BUILD_ID), buildId(root));
}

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
  await build(fresh);
  if (existsSync(target)) Deno.renameSync(target, stale);
  Deno.renameSync(fresh, target);
} finally {
  for (const folder of [fresh, stale].filter(existsSync)) {
    Deno.removeSync(folder, { recursive: true });
  }
}
