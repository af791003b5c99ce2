/**
 * A script can read and write anything, so none of its work is kept. A package that has one is
 * left out of a set, and `npm install` then finds it missing, unpacks it and runs the script.
 */
import { existsSync } from "node:fs";
import { discard } from "../../base/files.ts";
import { Lock, Manifest, readJson } from "./npm_plan.ts";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];

/** npm's own list of what is in `node_modules`, which it trusts while no folder is newer. */
export function listIn(folder: string): string {
  return `${folder}/node_modules/.package-lock.json`;
}

function topOf(path: string): string {
  return path.replace(/\/node_modules\/.*/, "");
}

/**
 * Removes those packages from the `node_modules` of `folder`, and links to folders too. Resolves
 * with whether there were none, or with null if npm would not put them back as it first would.
 */
export async function leaveOutScripts(folder: string): Promise<boolean | null> {
  const list = readJson(listIn(folder), Lock);
  if (!list) return null;
  const all = Object.entries(list.packages).filter(([path]) => path.startsWith("node_modules/"));
  const hasScript = (path: string) => {
    const { scripts = {} } = readJson(`${folder}/${path}/package.json`, Manifest) ?? {};
    return INSTALL_SCRIPTS.some((name) => name in scripts) ||
      existsSync(`${folder}/${path}/binding.gyp`);
  };
  const out = new Set(
    all.filter(([path, { link, hasInstallScript }]) => link || hasInstallScript || hasScript(path))
      .map(([path]) => topOf(path)),
  );
  const staying = all.filter(([path]) => !out.has(topOf(path)));
  const commandsOf = (path: string) => {
    const { link, resolved = "" } = list.packages[path] ?? {};
    return Object.keys(list.packages[link ? resolved : path]?.bin ?? {});
  };
  // Of two packages with one command, the first to be installed gets it.
  const taken = new Set(staying.flatMap(([path]) => path === topOf(path) ? commandsOf(path) : []));
  const commands = [...out].flatMap(commandsOf);
  if (commands.some((name) => taken.has(name))) return null;

  for (const path of out) await Deno.remove(`${folder}/${path}`, { recursive: true });
  for (const name of commands) await discard(`${folder}/node_modules/.bin/${name}`);
  if (Object.keys(list.packages).length > staying.length) {
    const packages = Object.fromEntries(staying);
    await Deno.writeTextFile(listIn(folder), JSON.stringify({ ...list, packages }));
  }
  return out.size === 0;
}
