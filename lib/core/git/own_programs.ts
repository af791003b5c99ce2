/** The programs that a repository's own configuration names, such as git-crypt's filter. */
import { createHash } from "node:crypto";
import { normalize } from "node:path";
import { commandWords } from "../../base/text/command_words.ts";
import type { Setting } from "./config_guard.ts";

const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;

export interface OwnPrograms {
  settings: Setting[];
  /** The names of the filters among them. */
  filters: string[];
  /** The files of the worktree that they name. */
  scripts: string[];
  /** Changes with any of the settings, and with the content of any script. */
  digest: string;
  isAllowed: boolean;
}

/** Whether the owner has allowed that digest for the repository with that common git folder. */
export type Allowance = (common: string, digest: string) => Promise<boolean>;

/** The paths inside a worktree at which those settings would find a script. */
export function scriptPaths(settings: Setting[]): string[] {
  return commandWords(settings.map(([, value]) => value)).map(normalize)
    .filter((path) => !/^(\/|\.\.?(\/|$))/.test(path)).sort();
}

/** `committed` reads a script that is not on the disk, as in a worktree that has yet to be filled. */
export async function ownPrograms(
  settings: Setting[],
  { folder, committed }: {
    folder: string;
    committed(paths: string[]): Promise<Map<string, Uint8Array>>;
  },
): Promise<Omit<OwnPrograms, "isAllowed">> {
  const hash = createHash("sha256").update(JSON.stringify(settings));
  const paths = scriptPaths(settings);
  const inCommit = await committed(paths);
  const scripts: string[] = [];
  for (const path of paths) {
    const info = await Deno.stat(`${folder}/${path}`).catch(() => null);
    const bytes = info?.isFile ? await read(`${folder}/${path}`, info) : inCommit.get(path);
    if (!bytes) continue;
    scripts.push(path);
    hash.update(JSON.stringify([path, bytes.length])).update(bytes);
  }
  const filters = settings.flatMap(([key, value]) =>
    (value && key.match(/^filter\.(.*)\.(clean|smudge|process)$/s)?.[1]) || []
  );
  return { settings, filters: [...new Set(filters)], scripts, digest: hash.digest("hex") };
}

/** A script that cannot be read is random bytes, which match no answer. */
async function read(file: string, { size }: Deno.FileInfo): Promise<Uint8Array> {
  return (size <= MAX_SCRIPT_BYTES && await Deno.readFile(file).catch(() => null)) ||
    crypto.getRandomValues(new Uint8Array(16));
}

/** One line for each, without the passwords that an address or an inline helper may hold. */
export function programLines(settings: Setting[]): string[] {
  return settings.filter(([key]) => !key.endsWith(".required")).map(([key, value]) =>
    `${key} = ${value}`.replace(/(?<=:\/\/)[\w.~%:+-]+(?=@)|(?<=password=)[\w.~%+=-]+/g, "…")
  );
}
