import { catalogue, failed, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "archive-unmovable": refused(
    "The worktree cannot be moved into the archive, as it is a mount. Nothing was removed. Unmount it first.",
  ),
  "archive-uncopied": failed(
    "The worktree cannot be copied exactly to the other disk, and nothing was removed. Check that you can read all of its files, and that the disk keeps links, modes and letter case.",
  ),
  "archive-holds-worktree": refused(
    "Another git worktree is inside this one, and git would forget what is staged there. Find it with `find . -mindepth 2 -name .git -type f`, then use `git worktree move` or `git worktree remove`.",
  ),
  "folder-away": failed(
    "The worktrees or archive folder in Pond's folder is a link that leads nowhere, or has changed. Connect its disk or mend the link, then run `pond daemon restart`.",
  ),
  "archive-damaged": failed(
    "The archive or its objects in the repository are damaged. Its files are in the archive folder of Pond's folder.",
  ),
  "disk-unknown": failed("The worktree could not be measured in two minutes. Try `du -sh` on it."),
});

export type RefusalCode = keyof typeof REFUSALS;
