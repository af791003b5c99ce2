import type { Environment } from "../platform/system.ts";

export function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (mode! & 0o111) !== 0;
  } catch {
    return false;
  }
}

/** Relative entries of PATH are skipped: they would run a repository's own file. */
export function findProgram(name: string, env: Environment): string | undefined {
  return (env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"))
    .map((folder) => `${folder}/${name}`).find(isProgram);
}
