/** Lets a folder be read while an agent works in it, by telling afterwards whether that changed it. */
import { nextDiskTime } from "../../base/disk_clock.ts";
import { lstat } from "../../base/files.ts";
import { run } from "../../os/process/run.ts";

const LIMITS = { cwd: "/", env: {}, timeoutMs: 10 * 60_000, maxBytes: 64 * 1024 };

/**
 * Resolves with a function, to be called once, that says whether nothing in `folder` has changed
 * from now on. Null if the times of its disk, which must be that of `scratch`, cannot tell.
 */
export async function markUnchanged(
  folder: string,
  scratch: string,
): Promise<(() => Promise<boolean>) | null> {
  const mark = await Deno.makeTempFile({ dir: scratch });
  const [before, marked] = await Promise.all([Deno.lstat(folder), Deno.lstat(mark)]);
  // A change within the mark's own tick of the clock would not be newer than it.
  if (before.dev !== marked.dev || !await nextDiskTime(scratch, "mtime")) {
    return Deno.remove(mark).then(() => null);
  }
  return async () => {
    const args = [folder, "-cnewer", mark, "-print", "-quit"];
    const { end, stdout } = await run("/usr/bin/find", { ...LIMITS, args });
    await Deno.remove(mark);
    return end === 0 && stdout.length === 0 && (await lstat(folder))?.ino === before.ino;
  };
}
