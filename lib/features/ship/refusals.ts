import { catalogue, failed, refused, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "only-other-repositories": failed(
    "The only changes are inside another git repository in the worktree. Commit them there, or remove its .git to make its files part of this one.",
  ),
  "nothing-to-commit": failed("There is nothing to commit. Every change is in a commit already."),
  "commit-failed": failed(
    "Git did not make the commit. Run `git add -A && git commit` in the Shell tab to see why.",
  ),
  "hook-failed": failed("Its output is in the Hooks tab, from where you can send it to the agent."),
  "hooks-stopped": failed("The Hooks tab was ended, so git was stopped. Try again."),
  "scratch-noexec": failed(
    "Hooks cannot start, since Pond's folder is on a disk that runs no programs. Use git in the Shell tab.",
  ),
  "no-output": failed("No hook or push has failed. There is nothing to send."),
  "all-left-out": failed("Every file was left out, so nothing was committed. Tick at least one."),
  "left-out-clash": failed(
    "A file and a folder of the same name can only be left out together, so nothing was committed. Tick both or neither.",
  ),
  "conflict-markers": failed(
    "A file in conflict still has its <<<<<<< or >>>>>>> lines. Resolve it, or ask the agent to, and commit again.",
  ),
  "rename-base": refused(
    "Pond does not rename a branch that is a base. Switch to a branch of its own.",
  ),
  "rename-open": refused(
    "The branch has an open pull request, which goes by its name. Merge or close that first.",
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
    "The remote branch has commits that this push would drop, so the work stays local. Choose “Bring in others' commits”, then push again.",
  ),
  "push-after-squash": failed(
    "The base has this branch's earlier work by a squash, and a new pull request would show it again. Update from the base, then push.",
  ),
  "push-secret": failed(
    "The remote found a secret in one of the commits, and took none. The Push tab says where. Take it out of that commit, not only in a later one, and push again.",
  ),
  "push-large-file": failed(
    "A commit holds a file that is too large for the remote. The Push tab names it. Take it out of that commit, and push again.",
  ),
  "push-private-email": failed(
    "The commits would publish an email address that you keep private on GitHub. Set user.email to your noreply address and remake them, or allow it in GitHub's email settings.",
  ),
  "push-workflow": failed(
    "Your sign-in may not change GitHub workflows. Run `gh auth refresh -s workflow`, or give your token that right, and push again.",
  ),
  "push-access": failed(
    "Your account may not push to that repository. Ask for access, or push to a fork.",
  ),
  "push-declined": failed("The remote declined the push. Read why in the Push tab."),
  "push-failed": failed("The push failed. Read why in the Push tab."),
  "fork-closed": refused(
    "The pull request's fork is gone, or takes no pushes from you. Ask its author to allow edits by maintainers.",
  ),
  "pull-request-over": failed(
    "That pull request was merged or closed, so nothing was pushed. Check the remote, then push again to open a new one.",
  ),
  "no-pull-request": failed("The branch has no open pull request. Push to open one."),
  "still-draft": failed("The pull request is a draft. Mark it ready first."),
  "conflicts-there": failed(
    "The pull request conflicts with its base. Ask the agent to resolve that, then push.",
  ),
  "no-conflict": failed("The branch has no conflict now. There is nothing to resolve."),
  "no-failing-checks": failed("No check is failing now. There is nothing to send."),
  "which-agent": usage("Name the agent, or run this in its worktree. `pond list` shows them."),
});

export type RefusalCode = keyof typeof REFUSALS;
