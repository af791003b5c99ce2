/** An install whose executables are made by `deno compile`. */
import { cpSync, existsSync } from "node:fs";
import { executable, LIBRARY } from "../../lib/os/install/layout.ts";
import type { Executable } from "../../lib/os/install/permissions.ts";
import { denoFlags, UNSAFE_VARIABLES } from "../../lib/os/install/runtime.ts";
import { copyAddons } from "./addons.ts";
import { EXECUTABLES } from "./bundle.ts";
import { scratchFolder } from "./files.ts";
import { ROOT, run } from "./run.ts";
import { writeSharedFiles } from "./shared_files.ts";
import type { Target } from "./targets.ts";

interface Compilation {
  bundles: string;
  target: Target;
  /** The file to add the code to. By default Deno downloads its runtime for the target. */
  runtime?: string;
}

export async function writeCompiledInstall(root: string, compilation: Compilation): Promise<void> {
  const { bundles, target } = compilation;
  Deno.mkdirSync(`${root}/bin`, { recursive: true });
  for (const name of EXECUTABLES) await compile(name, executable(root, name), compilation);
  await copyAddons(target, `${root}/${LIBRARY}`);
  writeSharedFiles(root, bundles, target);
}

async function compile(
  name: Executable,
  output: string,
  { bundles, target, runtime }: Compilation,
): Promise<void> {
  using scratch = scratchFolder();
  const cwd = scratch.path;
  cpSync(`${bundles}/${name}`, cwd, { recursive: true });
  Deno.renameSync(`${cwd}/${name}.js`, `${cwd}/main.js`);
  // Deno builds some of these into the executable.
  const env = Deno.env.toObject();
  for (const variable of [...UNSAFE_VARIABLES, "DENORT_BIN"]) delete env[variable];
  if (runtime) env.DENORT_BIN = runtime;
  await run(Deno.execPath(), [
    "compile",
    "--quiet",
    "--no-check",
    // The cache would be a file of compiled code in the temporary folder, for anyone to replace.
    "--no-code-cache",
    ...addGuards(cwd),
    // Inside the executable, the page is covered by its signature.
    ...(existsSync(`${cwd}/page.html`) ? ["--include=page.html"] : []),
    ...denoFlags(name),
    `--target=${target.triple}`,
    `--output=${output}`,
    "main.js",
  ], { cwd, env, clearEnv: true });
}

/** Returns the flags that run the guards before `main.js` in that folder. */
export function addGuards(folder: string): string[] {
  const guards = `${ROOT}/lib/os/install/guards`;
  const first = Deno.readFileSync(`${guards}/temporary_folder.js`).toBase64();
  Deno.copyFileSync(`${guards}/main_module.js`, `${folder}/guard.js`);
  return [`--preload=data:text/javascript;base64,${first}`, "--preload=./guard.js"];
}
