/** Lets background work use git's index and object store without writing to the repository's. */
import { Buffer } from "node:buffer";
import { discard } from "../../base/files.ts";
import type { Environment } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import { blobId } from "./blobs.ts";
import { eachEntry } from "./entries.ts";
import type { Git, GitOptions } from "./git.ts";

/** For commits that only Pond reads. */
export const POND_IDENTITY: Environment = {
  GIT_AUTHOR_NAME: "Pond",
  GIT_AUTHOR_EMAIL: "pond@localhost",
  GIT_COMMITTER_NAME: "Pond",
  GIT_COMMITTER_EMAIL: "pond@localhost",
};

export async function inScratch<T>(
  scratch: string,
  job: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await Deno.makeTempDir({ dir: scratch });
  try {
    return await job(folder);
  } finally {
    await discard(folder);
  }
}

/** Options under which git uses a copy of the worktree's index, kept in `folder`. */
export async function indexCopy(git: Git, folder: string): Promise<GitOptions> {
  const index = `${(await git.folders()).own}/index`;
  const copy = `${folder}/index`;
  // Git trusts no entry as new as the index itself, so the copy must not look newer.
  const { mtime } = await Deno.stat(index).catch(() => {
    throw refusal("no-worktree");
  });
  await Deno.copyFile(index, copy);
  await Deno.utime(copy, mtime!, mtime!);
  return {
    env: { GIT_INDEX_FILE: copy, GIT_WORK_TREE: git.folder },
    config: [["core.splitIndex", "false"], ["core.ignoreStat", "false"], [
      "diff.autoRefreshIndex",
      "true",
    ]],
  };
}

/**
 * The same, with untracked files entered, so that a diff shows them. `git add` would look into
 * submodules under their own configuration, so the entries are written directly.
 */
export async function indexWithUntracked(git: Git, folder: string): Promise<GitOptions> {
  const options = await indexCopy(git, folder);
  const [untracked] = await Promise.all([
    git.bytes(["ls-files", "-z", "--others", "--exclude-standard"], options),
    unhideEdits(git, options),
  ]);
  const empty = blobId(
    new Uint8Array(),
    git.setting("extensions.objectformat") === "sha256" ? 64 : 40,
  );
  // A folder is listed only if it is a repository of its own, whose files are not this one's.
  const files = names(untracked).filter((path) => !path.endsWith("/"));
  await update(git, options, ["--index-info"], files.map((path) => `100644 ${empty}\t${path}`));
  return options;
}

/** Clears the flags that hide a file's edits, in a copy of the index. */
export async function unhideEdits(git: Git, copy: GitOptions): Promise<void> {
  const tagged = await git.bytes(["ls-files", "-z", "-v"], copy);
  const [assumed, skipped]: string[][] = [[], []];
  // Only a sparse checkout has a reason to skip files.
  const isSparse = git.setting("core.sparsecheckout") === "true";
  await eachEntry(tagged, (start, end) => {
    const tag = String.fromCharCode(tagged[start]);
    if (tag >= "a") assumed.push(tagged.toString("latin1", start + 2, end));
    if (!isSparse && (tag === "s" || tag === "S")) {
      skipped.push(tagged.toString("latin1", start + 2, end));
    }
  });
  await update(git, copy, ["--no-assume-unchanged", "--stdin"], assumed);
  await update(git, copy, ["--no-skip-worktree", "--stdin"], skipped);
}

/** As latin1, names that are not UTF-8 pass through whole. */
function names(bytes: Buffer): string[] {
  return bytes.toString("latin1").split("\0").filter(Boolean);
}

async function update(git: Git, copy: GitOptions, flags: string[], entries: string[]) {
  const input = Buffer.from(`${entries.join("\0")}\0`, "latin1");
  if (entries.length > 0) await git.text(["update-index", "-z", ...flags], { ...copy, input });
}

/**
 * Variables under which git reads the repository's objects and writes new ones to `folder`. It also
 * reads those that were written to the `earlier` folders.
 */
export async function objectsAside(
  git: Git,
  folder: string,
  earlier: string[] = [],
): Promise<Environment> {
  const objects = `${folder}/objects`;
  await Deno.mkdir(`${objects}/info`, { recursive: true });
  const stores = [(await git.folders()).common, ...earlier].map((top) => `${top}/objects\n`);
  await Deno.writeTextFile(`${objects}/info/alternates`, stores.join(""));
  return { GIT_OBJECT_DIRECTORY: objects, ...POND_IDENTITY };
}
