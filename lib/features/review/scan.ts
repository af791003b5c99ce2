import type { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { lstat } from "../../base/files.ts";
import { visible } from "../../base/text/visible.ts";
import { WorktreeDiff } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { repositoriesLeftOut } from "../../core/git/other_repositories.ts";
import { type Beginning, positionOf } from "../../core/git/position.ts";
import type { ChangedFile } from "./api.ts";
import { isRefusal, refusal } from "./refusals.ts";

/** Past these a file is folded, and then not read at all. */
const HUGE = { lines: 3000, bytes: 400_000 };
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_RESCANNED = 200;
const MAX_NAMED = 10;
/** As much as git looks at to tell whether a file is binary. */
const SNIFFED_BYTES = 8000;
const MAX_DIFF_BYTES = 40 * 1024 * 1024;
const GENERATED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.lock)$|\.min\.(js|css)$/;
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export interface ScannedFile extends Omit<ChangedFile, "viewed"> {
  hunks: string;
}

interface Scan {
  began: Beginning;
  scratch: string;
  paths?: string[];
}

async function diffOfOwnWork(
  git: Git,
  { began, scratch, paths }: Scan,
  flags: string[],
): Promise<Buffer> {
  const position = await positionOf(git, began);
  return WorktreeDiff.open(git, scratch, async (diff) => {
    const { commit: from } = await diff.start(position);
    // Git heeds the limit on a file's size only when it has not read the file to look for renames.
    for (const renames of ["--find-renames", "--no-renames"]) {
      const output = await diff.patch(from, {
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
  });
}

export function unifiedDiff(git: Git, scan: Scan & { binary?: boolean }): Promise<Buffer> {
  return diffOfOwnWork(git, scan, scan.binary ? ["--binary"] : []);
}

/** A sentence about the repositories inside the worktree whose files the diff does not show. */
export async function leftOutOfDiff(git: Git): Promise<string | null> {
  const paths = await repositoriesLeftOut(git);
  if (paths.length === 0) return null;
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  const names = visible(paths.slice(0, MAX_NAMED).map((path) => `${path}/`).join(", ")) + more;
  return `The files in ${names} are another git repository's, so their changes are not included in this diff or in a commit.`;
}

export async function scanFiles(git: Git, scan: Scan): Promise<ScannedFile[]> {
  const read = async (scan: Scan, ...flags: string[]) =>
    parseDiff(
      (await diffOfOwnWork(git, scan, ["--raw", "-z", "--full-index", ...flags])).toString(),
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
export function parseDiff(output: string): ScannedFile[] {
  const record = /:[^\0]* (?:R\d*\0([^\0]*)|([A-Z])\d*)\0([^\0]*)\0/y;
  const records: RegExpExecArray[] = [];
  let end = 0;
  for (let found; (found = record.exec(output)); end = record.lastIndex) records.push(found);

  // Every line of content has a prefix, so none can start like a header.
  const sections = output.slice(end + 1).split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  let next = 0;
  const files = records.map(([, oldPath, letter = "R", path]): ScannedFile => {
    // A file that became a link, or the reverse, is a removal and an addition.
    const own = sections.slice(next, next += letter === "T" ? 2 : 1);
    const hunks = own.map((section) => section.match(/\n(@@ .*)/s)?.[1] ?? "").join("");
    const lines = hunks.split("\n");
    const isHuge = lines.length > HUGE.lines || hunks.length > HUGE.bytes || GENERATED.test(path);
    return {
      path,
      oldPath: oldPath ?? null,
      status: STATUSES[letter] ?? "modified",
      added: lines.filter((line) => line.startsWith("+")).length,
      removed: lines.filter((line) => line.startsWith("-")).length,
      form: !hunks && own[0]?.includes("\nBinary files ") ? "binary" : isHuge ? "huge" : "text",
      hash: createHash("sha256").update(own.join("")).digest("hex").slice(0, 32),
      hunks,
    };
  });
  if (next !== sections.length) throw refusal("git-failed");
  return files;
}
