import { catalogue, failed } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "diff-too-large": failed("The diff is over 40 MiB. Ignore or remove generated files."),
  "cannot-watch": failed(
    "The system would not watch the worktree for changes. On Linux, raise fs.inotify.max_user_watches.",
  ),
  "not-watched": failed("The window is not watching that agent's changes. Open them again."),
});

export type RefusalCode = keyof typeof REFUSALS;
