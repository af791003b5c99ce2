import { readBlobs } from "../../core/git/blobs.ts";
import { isFilterWithheld } from "../../core/git/filters.ts";
import type { Git } from "../../core/git/git.ts";
import { CHECKOUT } from "../../core/git/worktree.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Dropped } from "./dropped.ts";
import { FileThreads } from "./file_threads.ts";
import type { Archive, Manifest } from "./layout.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { removeTree } from "./trees.ts";

const BATCH_BYTES = 4 * 1024 * 1024;

/** Writes again the tracked files that were left out, and says how many those are. It can be run again. */
export async function refill(project: Git, archive: Archive, manifest: Manifest): Promise<number> {
  const { count, batches } = await archive.dropped(manifest);
  await removeTree(archive.spare);
  using threads = new FileThreads();
  await threads.each({ count, batches: bySize(batches) }, async (files, call, thread) => {
    const blobs = await readBlobs(project, files.map(({ id }) => id), REFUSALS["archive-damaged"]);
    // The system changes one folder for one thread at a time.
    const drafts = `${archive.spare}/${thread}`;
    const isWritten = await call("refill", { root: archive.files, drafts, files, blobs });
    if (!isWritten) throw refusal("archive-damaged");
  });
  return count;
}

/**
 * Lets git note that the files which were written again are unchanged. Otherwise each diff would
 * read them all, for as long as no other program's git renews the index.
 */
export async function renewIndex(git: Git, marks: Environment): Promise<void> {
  // Without its filter, git could take a changed file for unchanged.
  if (isFilterWithheld(git)) return;
  await git.text(["update-index", "-q", "--ignore-submodules", "--refresh"], {
    ...CHECKOUT,
    config: [["core.ignoreStat", "false"], ["core.fsync", "all"]],
    env: marks,
  });
}

function* bySize(batches: Iterable<Dropped[]>): Generator<Dropped[]> {
  for (const files of batches) {
    for (let start = 0, end = 0; start < files.length; start = end) {
      for (let bytes = 0; end < files.length && bytes < BATCH_BYTES; end++) {
        bytes += files[end].size;
      }
      yield files.slice(start, end);
    }
  }
}
