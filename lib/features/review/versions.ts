/** The versions of files that comments count their lines in. */
import { lstat } from "../../base/files.ts";
import type { Git } from "../../core/git/git.ts";
import type { LineComment, Shift } from "./api.ts";
import { follow, type Followed, shiftsIn } from "./follow.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

/** The full path of a regular file that no link leads to, and that is small enough to read. */
export async function plainFile(git: Git, path: string): Promise<string | null> {
  const file = `${git.folder}/${path}`;
  const info = await lstat(file);
  if (!info?.isFile || info.size > MAX_FILE_BYTES) return null;
  return await Deno.realPath(file).catch(() => null) === file ? file : null;
}

/** Gives git a file as it is now, so that it can be compared with later. Returns its id. */
export async function keepVersion(git: Git, path: string): Promise<string | null> {
  return await plainFile(git, path) && git.ask(["hash-object", "-w", "--", path]);
}

/** Null if it is too large, or git no longer has it. */
export async function readVersion(git: Git, version: string): Promise<Uint8Array | null> {
  const size = await git.ask(["cat-file", "-s", version]);
  if (size === null || Number(size) > MAX_FILE_BYTES) return null;
  return git.bytes(["cat-file", "blob", version]);
}

/** Null if git no longer has one of them. A change of line ends moves no line. */
export async function shiftsBetween(git: Git, from: string, to: string): Promise<Shift[] | null> {
  if (from === to) return [];
  const plain = [
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--text",
    "--inter-hunk-context=0",
  ];
  const how = ["--unified=0", "--patience", "--ignore-cr-at-eol"];
  const patch = await git.ask(["diff", ...plain, ...how, from, to, "--"]);
  return patch === null ? null : shiftsIn(patch);
}

/** Where a place is in the worktree's file now. A removed line has no such place, and stays. */
export async function placeNow<Place extends Omit<LineComment, "quote" | "text">>(
  git: Git,
  place: Place,
): Promise<Place & Partial<Followed>> {
  if (place.side === "old" || !place.version) return place;
  const now = await keepVersion(git, place.path);
  const shifts = now && await shiftsBetween(git, place.version, now);
  return shifts ? { ...place, ...follow(shifts, place) } : place;
}
