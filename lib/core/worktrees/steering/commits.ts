import type { Git } from "../../git/git.ts";
import { inScratch } from "../../git/scratch.ts";
import { sensitiveChanges } from "./changes.ts";
import type { SteeringFiles } from "./files.ts";

const CHECKOUT_TIMEOUT_MS = 10 * 60_000;

/**
 * The sensitive paths that differ between two commits. `to` is checked out aside, where nothing
 * loads it, so that links and the files that settings name are followed as they would be on disk.
 */
export function sensitivePathsBetween(
  project: Git,
  { from, to, scratch, steering }: {
    from: string;
    to: string;
    scratch: string;
    steering: SteeringFiles;
  },
): Promise<string[]> {
  return inScratch(scratch, async (folder) => {
    await Deno.mkdir(`${folder}/.git`);
    await Deno.writeTextFile(`${folder}/.git/HEAD`, `${to}\n`);
    await Deno.writeTextFile(`${folder}/.git/commondir`, `${(await project.folders()).common}\n`);
    const git = await project.at(folder);
    await git.text(["read-tree", "-m", "-u", "HEAD"], {
      env: { GIT_WORK_TREE: folder, GIT_LFS_SKIP_SMUDGE: "1" },
      timeoutMs: CHECKOUT_TIMEOUT_MS,
    });
    const changes = await sensitiveChanges(git, { steering, commit: from });
    return changes ? [...changes.shown.map(({ path }) => path), ...changes.notShown] : [];
  });
}
