import { existsSync } from "node:fs";

const MAX_COMPLETIONS = 200;

export interface Folder {
  name: string;
  path: string;
  isRepo: boolean;
}

/** The folders that complete a typed path, such as "/srv/" or "/srv/co". */
export async function completeFolders(typed: string): Promise<Folder[]> {
  if (!typed.startsWith("/")) return [];
  const parent = typed.slice(0, typed.lastIndexOf("/") + 1);
  const fold = (name: string) => name.normalize().toLowerCase();
  const start = fold(typed.slice(parent.length));
  const entries = await Array.fromAsync(Deno.readDir(parent)).catch(() => []);
  return entries
    .filter(({ name }) => fold(name).startsWith(start) && (start || !name.startsWith(".")))
    .filter(({ name, isDirectory, isSymlink }) =>
      isDirectory || (isSymlink && existsSync(`${parent}${name}/`))
    )
    .map(({ name }) => name).sort((a, b) => a.localeCompare(b)).slice(0, MAX_COMPLETIONS)
    .map((name): Folder => ({
      name,
      path: parent + name,
      isRepo: existsSync(`${parent}${name}/.git`),
    }));
}
