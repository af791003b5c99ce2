import { failed, refused, usage } from "../base/refusal.ts";

/** About worktrees, review, shipping and archives. */
export const WORK_REFUSALS = {
  "git-too-old": failed("This needs git 2.38 or later at /usr/bin/git. Upgrade git."),
  "git-locked": failed("Another git process is at work here. Try again when it has finished."),
  "git-identity": failed("Git does not know who you are. Set user.name and user.email."),
  "git-signing": failed("Git could not sign the commit. Unlock your signing key and try again."),
  "git-sign-in": failed(
    "The remote did not accept your sign-in. Check that `git fetch` works in the Shell tab without a prompt.",
  ),
  "git-unreachable": failed("The remote could not be reached. Check the network and its address."),
  "git-busy": refused(
    "A merge, rebase, cherry-pick, revert or bisect is unfinished in the worktree. Finish or abort it first.",
  ),
  "one-source": usage("Give only one of a branch, a pull request and a worktree."),
  "no-such-branch": failed("There is no such branch, here or on the remote. Check its name."),
  "not-adoptable": refused(
    "That folder is not a linked worktree on a branch, or an agent has it already. Pick another.",
  ),
  "branch-behind": failed(
    "Your copy of the pull request's branch lacks some of its commits. Pull that branch first, or start from the branch as it is.",
  ),
  "no-ports": failed("No block of ten ports is free from 20000 to 29999. Delete some agents."),
  "include-too-large": failed(".worktreeinclude names over 100,000 files. Name fewer."),
  "no-run-command": failed("This project has no run command. Set one in Settings."),
  "no-editor": failed("No editor was found. Set one in Settings."),
  "no-worktree": failed("The agent's worktree is missing. Resume the agent to make it again."),
  "archived": failed("The agent is archived. Restore it first."),
  "archive-locked": refused("The worktree is locked. Run `git worktree unlock` on it first."),
  "archive-unmovable": refused(
    "The worktree cannot be moved into the archive, as it is on another disk or is a mount. Nothing was removed.",
  ),
  "archive-damaged": failed(
    "The archive or its objects in the repository are damaged. Its files are in the archive folder of Pond's folder.",
  ),
  "disk-unknown": failed("The worktree could not be measured in two minutes. Try `du -sh` on it."),
  "diff-too-large": failed("The diff is over 40 MiB. Ignore or remove generated files."),
  "cannot-watch": failed(
    "The system would not watch the worktree for changes. On Linux, raise fs.inotify.max_user_watches.",
  ),
  "no-merge-base": failed(
    "The branch shares no history with its base. In a shallow clone run `git fetch --unshallow`; otherwise rebase it.",
  ),
  "not-watched": failed("The window is not watching that agent's changes. Open them again."),
  "detached": failed("The worktree is on no branch. Switch to one in the Shell tab."),
  "nothing-to-commit": failed("There is nothing to commit. Every change is in a commit already."),
  "commit-failed": failed(
    "The commit failed, most likely in a hook. Run `git commit` in the Shell tab to see why.",
  ),
  "nothing-to-ship": failed("The branch has no commit that its base lacks. Commit first."),
  "no-local-base": failed("The base is not a local branch, so there is nothing to merge into."),
  "merge-conflict": failed(
    "The branch conflicts with its base, and nothing was changed. Ask the agent to merge the base and resolve it.",
  ),
  "merge-overwrites": failed(
    "The merge would overwrite uncommitted or ignored files, so nothing was changed. Commit or move them first.",
  ),
  "branch-moved": failed("The branch moved meanwhile, and nothing was changed. Try again."),
  "no-remote": failed("The repository has no remote. Add one with `git remote add`."),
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
  "not-github": failed(
    "The remote is not on GitHub, so there is no pull request. Use its own site.",
  ),
  "gh-missing": failed("GitHub's `gh` was not found. Install it and run `gh auth login`."),
  "gh-sign-in": failed("`gh` is not signed in to this host. Run `gh auth login`."),
  "gh-no-drafts": failed("This repository cannot have draft pull requests. Open one on GitHub."),
  "gh-failed": failed("GitHub did not do it. Run `gh pr status` in the Shell tab to see why."),
  "no-such-pull-request": failed("The repository has no such pull request. Check its number."),
  "no-failing-checks": failed("No check is failing now. There is nothing to send."),
} as const;
