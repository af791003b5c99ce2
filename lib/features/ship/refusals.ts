import { catalogue, failed, refused, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "only-other-repositories": failed(
    "The only changes are inside another git repository in the worktree. Commit them there, or remove its .git to make its files part of this one.",
  ),
  "nothing-to-commit": failed("There is nothing to commit. Every change is in a commit already."),
  "commit-failed": failed(
    "The commit failed, most likely in a hook. Run `git commit` in the Shell tab to see why.",
  ),
  "filter-missing": refused(
    "That filter is not set up now, so nothing was committed. Set it up in your checkout, as with `git-crypt unlock` or `git lfs install`, and commit again.",
  ),
  "staged-unfiltered": refused(
    "Nothing was committed. Run `git add --renormalize .` in the Shell tab, and commit again.",
  ),
  "plain-text-commit": refused(
    "It stays on this branch. With the filter set up, as by `git-crypt unlock` in your checkout, run `git reset COMMIT^` for that commit in the Shell tab, which keeps the files. Then commit again.",
  ),
  "nothing-to-ship": failed("The branch has no commit that its base lacks. Commit first."),
  "no-local-base": failed(
    "The base is not a local branch, so there is nothing to merge into. If the remote has it, run `git switch` with its name in your checkout first.",
  ),
  "push-base": refused(
    "Pond does not push a base or default branch. Switch to a branch of its own.",
  ),
  "push-addresses": refused(
    "The remote has several push addresses. Keep one, or push it yourself.",
  ),
  "changed-meanwhile": refused(
    "The hooks or the remote's address changed while you were asked, so nothing was done. Try again.",
  ),
  "push-diverged": refused(
    "The remote branch has commits that this push would drop, so the work stays local. Merge them in first.",
  ),
  "push-declined": failed("The remote declined the push. Check its branch rules and your access."),
  "push-failed": failed(
    "The push failed, most likely in a hook. Run `git push` in the Shell tab to see why.",
  ),
  "no-failing-checks": failed("No check is failing now. There is nothing to send."),
  "which-agent": usage("Name the agent, or run this in its worktree. `pond list` shows them."),
});

export type RefusalCode = keyof typeof REFUSALS;
