import { catalogue, failed } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "diff-too-large": failed("The diff is over 40 MiB. Ignore or remove generated files."),
  "diff-changed": failed(
    "That file has changed since it was shown. Read it again, then try again.",
  ),
  "cannot-discard": failed(
    "Pond cannot discard that change, and has left it as it is. Take it back with git in the Shell tab.",
  ),
  "cannot-undo": failed(
    "Pond cannot put that change back, since its lines have changed again or the daemon has restarted. The Turns tab has all the files as they were before the discard.",
  ),
  "not-a-file": failed(
    "The worktree has no such file now, or it is a link. Open the worktree instead.",
  ),
  "review-too-long": failed("These comments are too long for one prompt. Send some of them first."),
  "not-watched": failed("The window is not watching that agent's changes. Open them again."),
});

export type RefusalCode = keyof typeof REFUSALS;
