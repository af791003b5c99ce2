import type { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { mapInSlices } from "../../base/async/give_way.ts";
import { lstat } from "../../base/files.ts";
import { someOf } from "../../base/text/some_of.ts";
import { visible } from "../../base/text/visible.ts";
import { type PatchForm, patchOf, WorktreeDiff } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import {
  linkedRepositories,
  repositoriesLeftOut,
  untrackedRepositories,
} from "../../core/git/other_repositories.ts";
import { type Beginning, positionOf } from "../../core/git/position.ts";
import type { Span } from "../turns/for_review.ts";
import type { ChangedFile, Versions } from "./api.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { isRefusal, refusal } from "./refusals.ts";

/** Past these a file is folded. */
const HUGE = { lines: 3000, bytes: 400_000 };
const MAX_RESCANNED = 200;
/** As much as git looks at to tell whether a file is binary. */
const SNIFFED_BYTES = 8000;
const MAX_DIFF_BYTES = 40 * 1024 * 1024;
const GENERATED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.lock)$|\.min\.(js|css)$/;
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export interface ScannedFile extends Omit<ChangedFile, "viewed"> {
  hunks: string;
  versions: Versions;
}

/** By default, from where the agent's own work starts to its files. */
export interface Scan {
  began: Beginning;
  scratch: string;
  isUncommitted?: boolean;
  /** Two checkpoints. */
  span?: Span | null;
  paths?: string[];
}

export async function diffOf(git: Git, scan: Scan, flags: string[]): Promise<Buffer> {
  const { began, scratch, isUncommitted, span, paths } = scan;
  async function withinLimit(patch: (form: PatchForm) => Promise<Buffer>): Promise<Buffer> {
    // Git heeds the limit on a file's size only when it has not read the file to look for renames.
    for (const renames of ["--find-renames", "--no-renames"]) {
      const output = await patch({
        flags: [renames, ...flags],
        maxFileBytes: MAX_FILE_BYTES,
        paths,
      })
        .catch((error) => {
          if (!isRefusal(error, "git-too-large")) throw error;
        });
      if (output && output.length <= MAX_DIFF_BYTES) return output;
    }
    throw refusal("diff-too-large");
  }
  if (span) return withinLimit((form) => patchOf(git, [span.from, span.to], form));
  const position = isUncommitted ? null : await positionOf(git, began);
  return WorktreeDiff.open(git, scratch, async (diff) => {
    const from = position ? (await diff.start(position)).commit : "HEAD";
    return withinLimit((form) => diff.patch(from, form));
  });
}

export function unifiedDiff(git: Git, scan: Scan & { binary?: boolean }): Promise<Buffer> {
  return diffOf(git, scan, scan.binary ? ["--binary"] : []);
}

/** Sentences about the changes that the diff does not show. `worktree` is null if there is none. */
export async function leftOutOfDiff(worktree: Git | null, { span }: Scan): Promise<string | null> {
  const repositories = worktree ? await repositoriesLeftOut(worktree) : [];
  const folders = someOf(repositories.map((path) => `${path}/`));
  const large = someOf(span?.leftOut ?? []);
  const sentences = [
    folders &&
    `The files in ${folders} are another git repository's, so their changes are not included in this diff or in a commit.`,
    large && `The changes to ${large} are not included, since a checkpoint could not hold them.`,
  ];
  return visible(sentences.filter(Boolean).join(" ")) || null;
}

/** The same for an archive, in which Pond cannot tell whether a submodule has changes. */
export async function leftOutOfArchive(git: Git): Promise<string | null> {
  const paths = await untrackedRepositories(git);
  for (const path of await linkedRepositories(git)) {
    if (await lstat(`${git.folder}/${path}/.git`)) paths.push(path);
  }
  const folders = visible(someOf(paths.sort().map((path) => `${path}/`)));
  return folders
    ? `The files in ${folders} are another git repository's. Restore the agent to see any changes to them.`
    : null;
}

export async function scanFiles(git: Git, scan: Scan): Promise<ScannedFile[]> {
  const read = async (scan: Scan, ...flags: string[]) =>
    parseDiff(
      (await diffOf(git, scan, ["--raw", "-z", "--full-index", ...flags])).toString(),
    );
  const files = await read(scan);
  const hidden: string[] = [];
  for (const file of files.filter(({ form }) => form !== "text")) {
    const path = `${git.folder}/${file.path}`;
    const info = await lstat(path);
    if (info && info.size > MAX_FILE_BYTES) {
      Object.assign(file, { form: "too-large", hunks: "", added: 0, removed: 0 });
    } else if (file.form === "binary" && info?.isFile && await isText(path)) hidden.push(file.path);
  }
  if (hidden.length === 0) return files;
  // An attribute, which an agent can set, has made git call these binary.
  const shown = await read({ ...scan, paths: hidden.slice(0, MAX_RESCANNED) }, "--text");
  return files.map((file) => shown.find(({ path }) => path === file.path) ?? file);
}

async function isText(path: string): Promise<boolean> {
  using file = await Deno.open(path).catch(() => null);
  const start = new Uint8Array(SNIFFED_BYTES);
  return file !== null && !start.subarray(0, await file.read(start) ?? 0).includes(0);
}

/** Reads `git diff --raw -z --patch`: a record for each file, a NUL, then the patches in order. */
export function* sectionsOf(output: string) {
  const record = /:[^\0]* (?:R\d*\0([^\0]*)|([A-Z])\d*)\0([^\0]*)\0/y;
  let at = output ? output.indexOf("\0\0") + 2 : 0;
  function nextSection(): string {
    if (at >= output.length) throw refusal("git-failed");
    // Every line of content has a prefix, so none can start like a header.
    return output.slice(at, at = output.indexOf("\ndiff --git ", at) + 1 || output.length);
  }
  for (let found; (found = record.exec(output));) {
    const [, oldPath, letter = "R", path] = found;
    yield {
      path,
      oldPath: oldPath ?? null,
      status: STATUSES[letter] ?? "modified",
      // A file that became a link, or the reverse, is a removal and an addition.
      sections: letter === "T" ? [nextSection(), nextSection()] : [nextSection()],
    };
  }
  if (at !== output.length) throw refusal("git-failed");
}

export function versionsIn(sections: string[]): Versions {
  const ids = sections.map((section) => section.match(/\nindex (\w+)\.\.(\w+)/));
  const real = (id?: string) => id && /[^0]/.test(id) ? id : null;
  return { old: real(ids[0]?.[1]), new: real(ids.at(-1)?.[2]) };
}

function modeIn(sections: string[]): ChangedFile["mode"] {
  const head = sections.at(-1)?.split("\n@@ ", 1)[0] ?? "";
  if (/\n(index \S+|\w+ file mode) 120000(\n|$)/.test(head)) return "link";
  if (/\nnew (file )?mode 100755/.test(head)) return "executable";
  return head.includes("\nold mode 100755") ? "not executable" : null;
}

export function parseDiff(output: string): Promise<ScannedFile[]> {
  return mapInSlices(sectionsOf(output), ({ sections, ...file }): ScannedFile => {
    const hunks = sections.map((section) => section.match(/\n(@@ .*)/s)?.[1] ?? "").join("");
    const lines = hunks.split("\n");
    const isHuge = lines.length > HUGE.lines || hunks.length > HUGE.bytes ||
      GENERATED.test(file.path);
    return {
      ...file,
      mode: modeIn(sections),
      added: lines.filter((line) => line.startsWith("+")).length,
      removed: lines.filter((line) => line.startsWith("-")).length,
      form: !hunks && sections[0]?.includes("\nBinary files ")
        ? "binary"
        : isHuge
        ? "huge"
        : "text",
      hash: createHash("sha256").update(sections.join("")).digest("hex").slice(0, 32),
      hunks,
      versions: versionsIn(sections),
    };
  });
}
