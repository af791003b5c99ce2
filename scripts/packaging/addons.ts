/** The native code that Pond takes from npm packages. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { scratchFolder, write } from "./files.ts";
import { ROOT, run } from "./run.ts";
import { HOST, type Target } from "./targets.ts";

const napi = ({ name, os }: Target) => os === "linux" ? `${name}-gnu` : name;

/** `NAME.node` is the `file` of a package, and lib/os/install/addons/NAME.ts loads it. */
export const ADDONS: Record<string, { from: string; file(target: Target): string }> = {
  pty: { from: "node-pty", file: ({ name }) => `prebuilds/${name}/pty.node` },
  keyring: {
    from: "@napi-rs/keyring",
    file: (target) => `../keyring-${napi(target)}/keyring.${napi(target)}.node`,
  },
  webview: { from: "webview-napi", file: (target) => `webview-napi.${napi(target)}.node` },
};

/** Copies the target's addons into `folder`, and on macOS the program that node-pty spawns with. */
export async function copyAddons(target: Target, folder: string): Promise<void> {
  using scratch = scratchFolder();
  if (target !== HOST) await installFor(target, scratch.path);
  const packages = `${target === HOST ? ROOT : scratch.path}/node_modules`;
  const copy = (from: string, file: string, name: string) => {
    const path = `${Deno.realPathSync(`${packages}/${from}`)}/${file}`;
    if (!existsSync(path)) throw new Error(`${from} has no ${basename(file)} for ${target.name}.`);
    write(`${folder}/${name}`, Deno.readFileSync(path), 0o755);
  };
  for (const [name, { from, file }] of Object.entries(ADDONS)) {
    copy(from, file(target), `${name}.node`);
  }
  if (target.os === "darwin") {
    copy("node-pty", `prebuilds/${target.name}/spawn-helper`, "spawn-helper");
  }
}

/** The checkout has only the host's platform packages. The lock file vouches for the others. */
async function installFor({ os, arch }: Target, folder: string): Promise<void> {
  const all = JSON.parse(Deno.readTextFileSync(`${ROOT}/deno.json`)).imports;
  const imports = Object.fromEntries(Object.values(ADDONS).map(({ from }) => [from, all[from]]));
  write(`${folder}/deno.json`, JSON.stringify({ nodeModulesDir: "auto", imports }));
  Deno.copyFileSync(`${ROOT}/deno.lock`, `${folder}/deno.lock`);
  await run(Deno.execPath(), ["install", "--quiet", `--os=${os}`, `--arch=${arch}`], {
    cwd: folder,
  });
}
