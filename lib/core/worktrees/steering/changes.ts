import { createHash } from "node:crypto";
import { diffOf, MAX_DIFFED_BYTES } from "../../../base/text/diff_of.ts";
import { blobId } from "../../git/blobs.ts";
import type { Git } from "../../git/git.ts";
import type { Content } from "./collect.ts";
import type { SteeringFiles } from "./files.ts";
import { checkedOut, type Entry, isFiltered, LINK_MODE, SUBMODULE_MODE } from "./tree.ts";

const MAX_FILES_SHOWN = 40;
const MAX_SHOWN_LENGTH = 120_000;

export interface SensitiveChanges {
  paths: string[];
  /** The same for the same changes: of them all, and of each. Null if a file could not be checked. */
  digests: { all: string; each: string[] } | null;
  shown: { path: string; diff: string }[];
  /** Changed, but too many, too large or not text. */
  notShown: string[];
}

export interface Review {
  /** Null when there are none. */
  changes: SensitiveChanges | null;
  /** All that the tree's settings run, changed or not. */
  commands: string[];
}

export interface Baseline {
  steering: SteeringFiles;
  before: Map<string, Entry>;
  /** More trees, in whose form a file is no change. */
  trusted(): Promise<Map<string, Entry>[]>;
  /** Whether a file that differs, or is absent, is just as the owner has it. */
  isOwners?: (path: string, bytes?: Uint8Array) => Promise<boolean>;
}

export async function changesIn(
  git: Git,
  after: Map<string, Content>,
  { steering, before, trusted, isOwners }: Baseline,
): Promise<SensitiveChanges | null> {
  const watched = new Set(after.keys());
  for (const [path, { mode }] of before) {
    if (mode !== SUBMODULE_MODE && steering.part(path)) watched.add(path);
  }
  let others: Map<string, Entry>[] | undefined;
  async function isChanged(path: string): Promise<boolean> {
    const now = after.get(path);
    if (await isSame(git, path, [before.get(path), now])) return false;
    if ((!now || now.kind === "file") && await isOwners?.(path, now?.bytes)) return false;
    for (const tree of others ??= await trusted()) {
      if (await isSame(git, path, [tree.get(path), now])) return false;
    }
    return true;
  }
  const paths: string[] = [];
  for (const path of [...watched].sort()) if (await isChanged(path)) paths.push(path);
  if (paths.length === 0) return null;

  const result: SensitiveChanges = { paths, digests: null, shown: [], notShown: [] };
  let room = MAX_SHOWN_LENGTH;
  for (const [index, path] of paths.entries()) {
    const diff = index < MAX_FILES_SHOWN &&
      await describe(git, path, [before.get(path), after.get(path)]);
    if (diff && diff.length <= room) {
      room -= diff.length;
      result.shown.push({ path, diff });
    } else result.notShown.push(path);
  }
  if (paths.some((path) => after.get(path)?.kind === "unchecked")) return result;
  const states = paths.map((path) => {
    const now = after.get(path);
    return JSON.stringify([path, now?.kind, now && "bytes" in now && blobId(now.bytes, 64)]);
  });
  const hash = (text: string) => createHash("sha256").update(text).digest("hex");
  return { ...result, digests: { all: hash(states.join("")), each: states.map(hash) } };
}

type Pair = [before: Entry | undefined, after: Content | undefined];

async function isSame(git: Git, path: string, [before, after]: Pair): Promise<boolean> {
  if (!before || !after) return !before && !after;
  if (after.kind === "unchecked" || (before.mode === LINK_MODE) !== (after.kind === "link")) {
    return false;
  }
  // A checkout may have turned LF into CRLF, or decoded the file.
  const { bytes } = after;
  const id = blobId(bytes, before.id.length);
  const withoutCr = () => bytes.filter((byte, index) => byte !== 13 || bytes[index + 1] !== 10);
  if (id === before.id || blobId(withoutCr(), id.length) === before.id) return true;
  const decoded = isFiltered(git) && await checkedOut(git, path, before).catch(() => null);
  return Boolean(decoded && blobId(decoded, id.length) === id);
}

async function describe(git: Git, path: string, [before, after]: Pair): Promise<string | null> {
  if (after?.kind === "unchecked" || (after && after.bytes.length > MAX_DIFFED_BYTES)) return null;
  const asText = (bytes: Uint8Array, isLink: boolean) => {
    const text = new TextDecoder().decode(bytes);
    return isLink ? `(a link to ${text})\n` : text;
  };
  const blob = before && await checkedOut(git, path, before).catch(() => null);
  return diffOf(
    blob ? asText(blob, before.mode === LINK_MODE) : "",
    after ? asText(after.bytes, after.kind === "link") : "",
  );
}
