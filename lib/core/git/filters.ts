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
/** Beside it: every filter through which any of them ever was. */
const EVER_FILTERED = "pond-ever-filtered";
const MAX_MENDED_BYTES = 256 * 1024 * 1024;

/** Whether git would write files as they are stored, where the user's own git decodes them. */
export function isFilterWithheld({ programs }: Git): boolean {
  return programs !== null && programs.filters.length > 0 && !programs.isAllowed;
}

/** Names a filter only if its name could be nothing more than that. */
export function filterName(filters: string[]): string {
  const name = filters.find((name) => /^[\w.-]{1,40}$/.test(name));
  return name ? `, ${name}` : "";
}

export function filterCause({ programs }: Git): string {
  return `This repository has a git filter of its own${filterName(programs?.filters ?? [])}.`;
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
  const { own } = await git.folders();
  const ever = new Set([...await filtersUsed(git), ...git.programs.filters]);
  await writePointer(`${own}/${EVER_FILTERED}`, [...ever].join("\n"));
  await writePointer(`${own}/${FILTERED}`, String(git.programs.filters));
}

/** The filters that have decoded files of this worktree, whether or not they are still set up. */
export async function filtersUsed(git: Git): Promise<string[]> {
  const text = smallText(`${(await git.folders()).own}/${EVER_FILTERED}`) ?? "";
  return text.split("\n").filter(Boolean);
}

/**
 * Decodes the files that were checked out before their filter was set up or allowed, which it
 * would otherwise encode twice. Only a file that is exactly what git stores is replaced.
 */
export async function applyFilters(git: Git): Promise<void> {
  const { filters = [], isAllowed } = git.programs ?? {};
  const note = `${(await git.folders()).own}/${FILTERED}`;
  // Until the filter is set up and allowed, any file may come back as git stores it.
  if (filters.length === 0 || !isAllowed) return Deno.remove(note).catch(() => {});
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
