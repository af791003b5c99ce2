import { createHash } from "node:crypto";
import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import { blobId } from "../../git/blobs.ts";
import { ignoredPaths } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { innerRepository } from "../../git/repository.ts";
import { collect, type Content } from "./collect.ts";
import type { SteeringFiles } from "./files.ts";

const MAX_FILES_SHOWN = 40;
const MAX_SHOWN_LENGTH = 120_000;
const MAX_DIFFED_BYTES = 200_000;
const DIFF_TIMEOUT_MS = 200;
const LINK_MODE = "120000";
const SUBMODULE_MODE = "160000";

export interface SensitiveChanges {
  /** The same for the same changes. Null when some file could not be checked. */
  digest: string | null;
  shown: { path: string; diff: string }[];
  /** Changed, but too many, too large or not text. */
  notShown: string[];
}

interface Entry {
  mode: string;
  id: string;
}

interface Baseline {
  steering: SteeringFiles;
  commit: string;
  /** Whether a file that differs from the commit, or is absent, is just as the owner has it. */
  isOwners?: (path: string, bytes?: Uint8Array) => Promise<boolean>;
}

/** How the sensitive files on disk in a worktree differ from a baseline. Null when they do not. */
export async function sensitiveChanges(
  git: Git,
  { steering, commit, isOwners }: Baseline,
): Promise<SensitiveChanges | null> {
  const before = new Map<string, Entry>();
  const paths: string[] = [];
  await readRepository(git, commit, { prefix: "", before, paths });
  const after = await collect(git.folder, [...paths, ...before.keys()], steering);

  const watched = new Set([
    ...after.keys(),
    ...[...before.keys()].filter((path) => steering.part(path)),
  ]);
  const changed: string[] = [];
  for (const path of [...watched].sort()) {
    const now = after.get(path);
    if (isSame(before.get(path), now)) continue;
    if ((!now || now.kind === "file") && await isOwners?.(path, now?.bytes)) continue;
    changed.push(path);
  }
  if (changed.length === 0) return null;

  const hash = createHash("sha256");
  const result: SensitiveChanges = { digest: null, shown: [], notShown: [] };
  let room = MAX_SHOWN_LENGTH;
  for (const [index, path] of changed.entries()) {
    const now = after.get(path);
    hash.update(JSON.stringify([path, now?.kind, now && "bytes" in now && blobId(now.bytes, 64)]));
    const diff = index < MAX_FILES_SHOWN && await describe(git, before.get(path), now);
    if (diff && diff.length <= room) {
      room -= diff.length;
      result.shown.push({ path, diff });
    } else result.notShown.push(path);
  }
  const allChecked = changed.every((path) => after.get(path)?.kind !== "unchecked");
  return { ...result, digest: allChecked ? hash.digest("hex") : null };
}

/** Notes a repository's files at `commit` and on disk, and so for each repository inside it. */
async function readRepository(
  git: Git,
  commit: string | undefined,
  into: { prefix: string; before: Map<string, Entry>; paths: string[] },
): Promise<void> {
  const { prefix, before, paths } = into;
  // The agent can edit its git folder, so the work tree is named rather than looked up.
  const list = (...flags: string[]) =>
    git.list([`--work-tree=${git.folder}`, "ls-files", "-z", ...flags]);
  const [tree, staged, untracked, ignored] = await Promise.all([
    commit && git.ask(["ls-tree", "-r", "-z", "--full-tree", commit]),
    list("--stage"),
    list("--others", "--exclude-standard"),
    // An ignored folder is one entry, or node_modules would bring every package's instructions.
    ignoredPaths(git),
  ]);
  const submodules = new Map<string, string>();
  for (const [, mode, id, path] of (tree ?? "").matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    if (mode === SUBMODULE_MODE) submodules.set(path, id);
    else before.set(prefix + path, { mode, id });
  }
  const pathOf = (line: string) => line.slice(line.indexOf("\t") + 1);
  for (const path of [...staged.map(pathOf), ...untracked, ...ignored]) paths.push(prefix + path);

  const nested = [
    ...staged.filter((line) => line.startsWith(SUBMODULE_MODE)).map(pathOf),
    ...untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1)),
  ];
  for (const path of new Set(nested)) {
    const inner = await innerRepository(git, path);
    if (!inner) continue;
    await readRepository(inner, submodules.get(path), { ...into, prefix: `${prefix}${path}/` });
  }
}

function isSame(before: Entry | undefined, after: Content | undefined): boolean {
  if (!before || !after || after.kind === "unchecked") return false;
  if ((before.mode === LINK_MODE) !== (after.kind === "link")) return false;
  // A checkout may have turned LF into CRLF.
  const { bytes } = after;
  const withoutCr = () => bytes.filter((byte, index) => byte !== 13 || bytes[index + 1] !== 10);
  return blobId(bytes, before.id.length) === before.id ||
    blobId(withoutCr(), before.id.length) === before.id;
}

async function describe(git: Git, before?: Entry, after?: Content): Promise<string | null> {
  if (after?.kind === "unchecked" || (after && after.bytes.length > MAX_DIFFED_BYTES)) return null;
  const asText = (text: string, isLink: boolean) =>
    isLink ? `(a link to ${text})\n` : text.replaceAll("\r\n", "\n");
  const blob = before && await git.bytes(["cat-file", "blob", before.id]).catch(() => null);
  const decoder = new TextDecoder();
  const old = blob ? asText(decoder.decode(blob), before.mode === LINK_MODE) : "";
  const now = after ? asText(decoder.decode(after.bytes), after.kind === "link") : "";
  if (old.length > MAX_DIFFED_BYTES || now.includes("\0")) return null;
  const patch = structuredPatch("", "", old, now, "", "", { context: 3, timeout: DIFF_TIMEOUT_MS });
  return patch?.hunks.length ? formatPatch(patch, OMIT_HEADERS) : null;
}
