import { catalogue, failed, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "archive-unmovable": refused(
    "The worktree cannot be moved into the archive, as it is on another disk or is a mount. Nothing was removed.",
  ),
  "archive-damaged": failed(
    "The archive or its objects in the repository are damaged. Its files are in the archive folder of Pond's folder.",
  ),
  "disk-unknown": failed("The worktree could not be measured in two minutes. Try `du -sh` on it."),
});

export type RefusalCode = keyof typeof REFUSALS;
