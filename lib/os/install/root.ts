/** Finds an install's root: the folder with `bin/` and `lib/pond/`, wherever it was put. */
import { HELPER_APP, LIBRARY } from "./layout.ts";

/** The install that this process was loaded from. `module` is any module of its executable. */
export function loadedRoot(module: ImportMeta): string {
  return Deno.build.standalone
    ? rootOfCompiled(Deno.realPathSync(Deno.execPath()))
    : module.dirname!.slice(0, -LIBRARY.length - 1);
}

/** The same install, by a path that an upgrade keeps. */
export function installRoot(module: ImportMeta): string {
  const root = loadedRoot(module);
  const lasting = withoutVersion(root);
  return lasting !== root && isSameFile(lasting, root) ? lasting : root;
}

/** `program` is a real path. In Pond.app the root is `Contents/Resources`, which links to the code. */
export function rootOfCompiled(program: string): string {
  const folder = program.slice(0, program.lastIndexOf("/"));
  const below = [
    [`/Contents/Helpers/${HELPER_APP}/Contents/MacOS`, "/Contents/Resources"],
    [`/${HELPER_APP}/Contents/MacOS`, ""],
    ["/Contents/MacOS", "/Contents/Resources"],
    ["/bin", ""],
  ].find(([end]) => folder.endsWith(end));
  if (!below) throw new Error(`${program} was moved out of Pond's install. Link to it instead.`);
  return folder.slice(0, -below[0].length) + below[1];
}

/** Homebrew gives each version a folder in `Cellar`, and links the current one from `opt`. */
export function withoutVersion(path: string): string {
  return path.replace(/\/Cellar\/pond-linux\/[^/]+(?=\/libexec(\/|$))/, "/opt/pond-linux");
}

/** What an upgrade replaces: Pond.app, Homebrew's link, or else the root itself. */
export function upgradedUnit(root: string): string {
  return root.replace(/(?<=\.app)\/Contents\/Resources$|(?<=\/opt\/pond-linux)\/libexec$/, "");
}

export function isSameFile(one: string, other: string): boolean {
  try {
    return Deno.realPathSync(one) === Deno.realPathSync(other);
  } catch {
    return false;
  }
}
