/** What a worktree needs so that the repository's own filters work in it. */
import { existsSync } from "node:fs";
import { relative } from "node:path";
import { lstat, smallText } from "../../base/files.ts";
import { refusal } from "../refusals.ts";
import { blobId } from "./blobs.ts";
import type { Git } from "./git.ts";
import { CHECKOUT, writePointer } from "./worktree.ts";

/** In git's record of a worktree: the filters through which its files were checked out. */
const FILTERED = "pond-filtered";
const MAX_MENDED_BYTES = 256 * 1024 * 1024;

/** Whether git would write files as they are stored, where the user's own git decodes them. */
export function isFilterWithheld({ programs }: Git): boolean {
  return programs !== null && programs.filters.length > 0 && !programs.isAllowed;
}

/** Names a filter only if its name could be nothing more than that. */
export function filterCause({ programs }: Git): string {
  const name = programs?.filters.find((name) => /^[\w.-]{1,40}$/.test(name));
  return `This repository has a git filter of its own${name ? `, ${name}` : ""}.`;
}

export function requireFilters(git: Git): void {
  if (isFilterWithheld(git)) throw refusal("git-programs", filterCause(git));
}

/**
 * Git-crypt looks for its keys in the git folder of each worktree. A link, unlike a copy, stays
 * out of archives and goes dead when the owner locks the repository.
 */
export async function shareKeys(git: Git): Promise<void> {
  if (!git.programs?.filters.some((name) => name.startsWith("git-crypt"))) return;
  const { own, common } = await git.folders();
  const link = `${own}/git-crypt`;
  if (existsSync(link)) return;
  const records = await Array.fromAsync(Deno.readDir(`${common}/worktrees`)).catch(() => []);
  for (const folder of [common, ...records.map(({ name }) => `${common}/worktrees/${name}`)]) {
    if (!(await lstat(`${folder}/git-crypt`))?.isDirectory) continue;
    await Deno.remove(link).catch(() => {});
    return Deno.symlink(relative(own, `${folder}/git-crypt`), link);
  }
}

export async function noteFiltered(git: Git): Promise<void> {
  if (!git.programs?.filters.length) return;
  await writePointer(`${(await git.folders()).own}/${FILTERED}`, String(git.programs.filters));
}

/**
 * Decodes the files that were checked out before their filter was set up or allowed, which it
 * would otherwise encode twice. Only a file that is exactly what git stores is replaced.
 */
export async function applyFilters(git: Git): Promise<void> {
  if (!git.programs?.filters.length) return;
  const { filters, isAllowed } = git.programs;
  const note = `${(await git.folders()).own}/${FILTERED}`;
  // Until the filter is allowed, any file may come back as git stores it.
  if (!isAllowed) return Deno.remove(note).catch(() => {});
  await shareKeys(git);
  if (smallText(note) === `${filters}\n`) return;
  const entries = await git.list([
    "ls-files",
    "-z",
    "--stage",
    "--",
    ...filters.map((name) => `:(attr:filter=${name.replace(/[^\w-]/g, "\\$&")})`),
  ], { env: { GIT_LITERAL_PATHSPECS: "0" } });
  const encoded: [path: string, entry: string][] = [];
  for (const entry of entries) {
    const [, id, path] = entry.match(/^100\d+ (\w+) 0\t(.*)$/s) ?? [];
    const info = path ? await lstat(`${git.folder}/${path}`) : null;
    if (!info?.isFile || info.size > MAX_MENDED_BYTES) continue;
    const bytes = await Deno.readFile(`${git.folder}/${path}`);
    if (blobId(bytes, id.length) === id) encoded.push([path, entry]);
  }
  if (encoded.length > 0) {
    const input = (column: 0 | 1) => encoded.map((row) => `${row[column]}\0`).join("");
    // Git passes over a file that it takes to be up to date, so each is entered anew.
    await git.text(["update-index", "-z", "--index-info"], { input: input(1) });
    await git.text(["checkout-index", "--force", "--index", "-z", "--stdin"], {
      ...CHECKOUT,
      input: input(0),
    });
  }
  await noteFiltered(git);
}
