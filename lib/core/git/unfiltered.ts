/** Finds files that git stores as they are, although their attributes name a filter. */
import { Buffer } from "node:buffer";
import { REFUSALS } from "../refusals.ts";
import { readBlobs } from "./blobs.ts";
import { filtersUsed } from "./filters.ts";
import type { Git } from "./git.ts";

const MAX_READ_BYTES = 128 * 1024 * 1024;
const MAX_POINTER_BYTES = 1024;
const MAX_SAMPLE_BYTES = 8000;
const MAX_COMMITS_CHECKED = 10_000;

/** What git-crypt, transcrypt, age, GnuPG, Strongbox, Ansible Vault and SOPS store. */
const ENCRYPTED =
  /^(\0GITCRYPT|U2FsdGVk|Salted__|age-encryption\.org|-----BEGIN (AGE|PGP MESSAGE)|# STRONGBOX|\$ANSIBLE_VAULT)|ENC\[AES256_GCM,/;
const POINTER = /^version https:\/\/git-lfs\./;
export const ENCRYPTING_NAME = /crypt|sops|secret|vault|strongbox|gpg|\b(age|agebox)\b/i;
const RAW = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames"];
/** A commit's id, or one file: a colon for each parent, the modes, the blobs, a status, the path. */
const RAW_ENTRY = /\n?(?:([0-9a-f]+)|(:+)([^\0]*)\0([^\0]*))\0/gy;

interface Change {
  commit?: string;
  path: string;
  before: string;
  after: string;
}

export interface Unfiltered {
  commit?: string;
  path: string;
  filter: string;
  isSetUp: boolean;
  /** A secret in plain text, a file unlike its history, or one that may never have been filtered. */
  harm: "exposed" | "differs" | "unknown";
}

/** Among the files that a commit of `tree` on `head` would change. */
export async function unfilteredInTree(
  git: Git,
  { head, tree }: { head: string; tree: string },
): Promise<Unfiltered[]> {
  return unfilteredAmong(git, await git.bytes(["diff-tree", ...RAW, head, tree]));
}

/** In the commits that `head` has beyond `without`, oldest first. */
export async function unfilteredInCommits(
  git: Git,
  { head, without }: { head: string; without: string[] },
): Promise<Unfiltered[]> {
  const range = [`-${MAX_COMMITS_CHECKED}`, "--topo-order", "--reverse", head, "--not", ...without];
  const input = await git.bytes(["rev-list", ...range, "--"]);
  const raw = await git.bytes(["diff-tree", "--stdin", "--root", "-c", ...RAW], { input });
  return unfilteredAmong(git, raw);
}

async function unfilteredAmong(git: Git, raw: Buffer): Promise<Unfiltered[]> {
  const changes = changesIn(raw);
  const filters = await filtersOf(git, changes.map(({ path }) => path));
  const named = changes.filter(({ path }) => filters.has(path));
  if (named.length === 0) return [];
  const limits = new Map(named.flatMap(({ path, before, after }) => {
    const limit = filters.get(path) === "lfs" ? MAX_POINTER_BYTES : MAX_READ_BYTES;
    return [[before, limit], [after, limit]];
  }));
  const [samples, used] = await Promise.all([samplesOf(git, limits), filtersUsed(git)]);
  return named.flatMap(({ commit, path, before, after }) => {
    const filter = filters.get(path)!;
    const isSetUp = ["clean", "process"].some((key) => git.setting(`filter.${filter}.${key}`));
    const harm = harmOf({
      filter,
      // A commit may be older than the filter's removal, so only its content tells.
      isMissing: !isSetUp && !commit,
      wasUsed: used.includes(filter),
      before: samples.get(before),
      after: samples.get(after),
    });
    if (!harm || (harm === "unknown" && isSetUp)) return [];
    return { commit, path: Buffer.from(path, "latin1").toString(), filter, isSetUp, harm };
  });
}

/** `before` and `after` are how the stored forms start, where there is one and it was read. */
function harmOf({ filter, isMissing, wasUsed, before = "", after }: {
  filter: string;
  isMissing: boolean;
  wasUsed: boolean;
  before?: string;
  after?: string;
}): Unfiltered["harm"] | null {
  if (after !== undefined && (!after || ENCRYPTED.test(after) || POINTER.test(after))) return null;
  if (ENCRYPTED.test(before) || filter.startsWith("git-crypt")) return "exposed";
  if (isMissing && ENCRYPTING_NAME.test(filter)) return "exposed";
  return POINTER.test(before) || (isMissing && wasUsed) ? "differs" : "unknown";
}

/** The plain files that were added or changed. As latin1, names that are not UTF-8 stay whole. */
function changesIn(raw: Buffer): Change[] {
  const changes: Change[] = [];
  let commit: string | undefined;
  for (const [, id, colons, rest, path] of raw.toString("latin1").matchAll(RAW_ENTRY)) {
    commit = id ?? commit;
    if (id) continue;
    const [fields, parents] = [rest.split(" "), colons.length];
    if (!fields[parents].startsWith("100")) continue;
    changes.push({ commit, path, before: fields[parents + 1], after: fields.at(-2)! });
  }
  return changes;
}

async function filtersOf(git: Git, paths: string[]): Promise<Map<string, string>> {
  const input = Buffer.from([...new Set(paths)].map((path) => `${path}\0`).join(""), "latin1");
  const output = await git.bytes(["check-attr", "-z", "--stdin", "filter"], { input });
  return new Map(
    [...output.toString("latin1").matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)]
      .filter(([, , name]) => !["unspecified", "unset", "set", ""].includes(name))
      .map(([, path, name]) => [path, Buffer.from(name, "latin1").toString()]),
  );
}

/** The start of each blob that is there, and is no larger than its limit. */
async function samplesOf(git: Git, limits: Map<string, number>): Promise<Map<string, string>> {
  const input = [...limits.keys()].filter((id) => /[^0]/.test(id)).join("\n") + "\n";
  const sizes = await git.text(["cat-file", "--batch-check"], { input });
  const batches: string[][] = [];
  let room = -1;
  for (const [, id, digits] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) {
    const size = Number(digits);
    if (size > limits.get(id)!) continue;
    if (size > room) {
      batches.push([]);
      room = MAX_READ_BYTES;
    }
    batches.at(-1)!.push(id);
    room -= size;
  }
  const samples = new Map<string, string>();
  for (const ids of batches) {
    for (const [at, bytes] of (await readBlobs(git, ids, REFUSALS["git-damaged"])).entries()) {
      samples.set(ids[at], Buffer.from(bytes.subarray(0, MAX_SAMPLE_BYTES)).toString("latin1"));
    }
  }
  return samples;
}
