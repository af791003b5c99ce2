/** About callers, git, worktrees, agents and their terminals. */
import { catalogue, failed, refused, timeout, usage } from "../base/refusal.ts";
import { REFUSALS as PROTOCOL } from "../protocol/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...PROTOCOL,

  "owner-only": refused("Only the owner can do this. Use Pond's window."),
  "agent-only": refused("This needs a Pond agent. Start one with `pond new`."),
  "not-for-agents": refused("An agent cannot do this. Ask the owner to do it in Pond's window."),
  "other-agent": refused("An agent can act only on itself. Ask the owner to do it instead."),
  "other-terminal": refused("An agent can use only the terminals that it opened. Open one first."),
  "main-terminal": refused("That is the agent's own terminal. Stop the agent instead."),
  "unknown-caller": refused(
    "This process belongs to no running agent and no shell of this user. Run it from your own terminal.",
  ),
  "denied": refused("The owner said no. Ask them before you try again."),
  "no-answer": refused("The owner did not answer in time. Ask them before you try again."),
  "withdrawn": refused(
    "The request was withdrawn, and nothing was done. Ask again if you need it.",
  ),
  "cannot-ask": refused(
    "This needs the owner's click, and no window can open here. Run `pond` on a desktop first.",
  ),
  "too-many-sheets": refused("Too many questions are waiting for the owner. Wait for an answer."),
  "no-such-sheet": failed("That question is no longer open. There is nothing to answer."),

  "data-newer": failed("A newer Pond wrote this data, and it was left untouched. Upgrade Pond."),
  "daemon-running": failed("Another pond-ptyd holds this Pond folder. End that process first."),
  "not-resumed": failed("The daemon restarted, but not every agent. Use `pond resume ID`."),
  "install-gone": failed("Pond was moved or removed. Run `pond daemon restart` from the new one."),
  "no-display": failed(
    "There is no display for the window. Run `pond` on a desktop; `pond --help` lists what works here.",
  ),
  "daemon-no-display": failed(
    "The daemon was started away from this desktop. Run `pond daemon restart` here, which resumes your agents, then `pond`.",
  ),
  "window-failed": failed(
    "The window did not open. On Linux, check that WebKitGTK 4.1 is installed. If you logged in again, run `pond daemon restart`.",
  ),
  "link-failed": failed("No browser could be started. On Linux, install xdg-utils."),
  "keyring-unavailable": failed("The keyring is locked or missing. Unlock it and try again."),
  "keyring-twice": failed(
    "The keyring shows two entries for this Pond folder. Close one of its databases, or delete the older entry.",
  ),
  "key-not-lost": failed("The keyring has not said that the key is missing. Try it again first."),
  "sealed-full": failed("The sealed settings are full at 4 MiB. Remove something first."),

  "no-such-cli": usage("Pond runs no agent CLI of that name. `pond new --help` lists them."),
  "terminal-failed": failed(
    "The system could not start a terminal. Stop some agents and try again.",
  ),

  "git-missing": failed(
    "/usr/bin/git does not run. Install git (on macOS: xcode-select --install).",
  ),
  "git-failed": failed("Git failed. Run `git status` in the repository to see what is wrong."),
  "git-timeout": timeout("Git took too long and was stopped. Try again."),
  "git-ownership": failed(
    "Git does not trust this repository, as another user owns it. Add it to git's safe.directory.",
  ),
  "git-filter": failed(
    "A git filter, such as Git LFS, failed or is not installed. Check that `git lfs pull` works in the repository.",
  ),
  "git-programs": refused(
    "Pond runs it only with your click. Run `pond` on a desktop, start an agent in this project, and allow it.",
  ),
  "programs-changed": refused(
    "The repository's programs changed while you were asked, so nothing was done. Try again.",
  ),
  "branch-busy": refused(
    "A worktree is rebasing or bisecting that branch, and nothing was changed. Finish or abort that first.",
  ),
  "git-damaged": failed(
    "A file of the repository's is damaged. Run `git fsck` there to see which.",
  ),
  "git-permission": failed("Git may not write to the repository. Check its permissions."),
  "git-too-large": failed("Git's answer is over 256 MiB. Ignore or remove generated files."),
  "project-gone": failed(
    "The agent's repository was moved or removed. Move it back, or leave a link to it at its old path.",
  ),
  "not-a-repo": failed(
    "That folder is not in a git repository. Pick one, or run `git init` there.",
  ),
  "git-newer-format": failed(
    "A newer git made this repository, in a format that /usr/bin/git cannot read, such as reftable. Upgrade the system's git, or for reftable run `git refs migrate --ref-format=files` with the newer one.",
  ),
  "git-partial-clone": failed(
    "This partial clone lacks some files, and its remote could not be reached to get them. Check that `git fetch` works, then try again.",
  ),
  "bare-forbidden": refused(
    "Your git's safe.bareRepository setting forbids working inside a bare repository. Start from one of its worktrees.",
  ),
  "no-commit": failed("The repository has no commit yet. Make a first commit, then try again."),
  "no-base": failed("The base is not a branch, tag or commit of this repository. Check its name."),
  "branch-gone": failed("The agent's worktree and branch are both gone. Start a new agent."),
  "branch-in-use": failed(
    "The agent's branch is checked out elsewhere. Switch that checkout first.",
  ),
  "foreign-worktree": refused(
    "The agent's folder is not a worktree of its project. Run `git worktree repair` in the repository.",
  ),
  "setup-on-others": refused(
    "The setup command would run on commits that were not made here, and no window can open to show them. Run `pond new` or `pond resume` with --no-setup to start without it.",
  ),
  "repo-settings": refused(
    "Run `pond new` or `pond resume` with --no-repo-settings to start without them.",
  ),
  "project-in-use": refused("That project still has agents, so it stays in the list."),

  "no-such-agent": failed("No agent has that id. Run `pond list` to see them."),
  "ambiguous-id": usage("More than one agent's id starts that way. Give more of it."),
  "too-many-agents": refused("400 agents are running. Stop some first."),
  "not-running": failed("The agent is not running. Resume it first."),
  "start-cancelled": failed(
    "The agent was stopped before it started. Start it again if you need it.",
  ),
  "no-screen": failed("The agent has not run since the daemon started. Resume it first."),
  "wait-timeout": timeout("The agent did not reach that status in time. See `pond list`."),
  "no-such-terminal": failed("There is no such terminal. List the open ones first."),
  "too-many-terminals": refused("This agent has 8 extra terminals. Close one first."),
  "input-full": refused("The program is not reading its input. Wait for it, then try again."),

  "write-draft": refused(
    "Nothing was sent: there is a draft. Try again once it is sent or cleared.",
  ),
  "write-dialog": refused("Nothing was sent: a dialog is open. Try again once it is answered."),
  "write-typing": refused("Nothing was sent: the owner is typing there. Try again in a moment."),
  "write-unechoed": refused(
    "Nothing was sent: the terminal has yet to show what the owner typed. Try again in a minute.",
  ),
  "write-not-ready": refused(
    "Nothing was sent: the terminal is not at its prompt. Try again soon.",
  ),
  "write-busy": refused(
    "Nothing was sent: a program is running there. Wait for it to end, or use another terminal.",
  ),
  "write-one-line": refused(
    "Nothing was sent: this shell takes one line at a time. Send one line.",
  ),
  "write-unconfirmed": failed(
    "The text was pasted, but Pond did not see it sent. Look at the terminal before you send it again.",
  ),

  "attachment-too-large": usage(
    "The file is over 20 MiB. Attach a part of it, or name its path in the prompt.",
  ),
  "attachment-kind": usage(
    "An agent cannot take this kind of file. Attach text, a PDF, or a PNG, JPEG, GIF or WebP image.",
  ),
  "attachment-empty": usage("The file is empty. Attach one that holds something."),
  "attachment-folder": usage("That is a folder. Attach the files in it."),
  "attachment-gone": failed("The file to attach is gone or cannot be read. Attach it again."),
  "attachments-too-many": usage("A prompt takes at most 20 attachments. Leave some out."),
  "attachments-at-once": usage(
    "One paste or drop takes at most 64 MiB. Attach this file by itself.",
  ),
  "attachments-full": refused("Over 1 GiB of attachments have yet to be sent. Remove some first."),
  "attachments-blocked": refused(
    "The .pond-attachments in the agent's folder is not as Pond made it. Rename or remove it.",
  ),
  "no-reply": failed("Pond found no answer in the agent's conversation. See `pond read ID`."),
  "events-lost": failed("Over 10,000 events went unread. Run `pond events` again."),
  "queue-full": refused("This agent has 50 queued prompts. Wait for one to go, or remove one."),
  "not-queued": failed("That prompt has been sent or removed. Queue it again if you need it."),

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
  "detached": failed("The worktree is on no branch. Switch to one in the Shell tab."),
  "cannot-contain": failed(
    "Pond cannot contain an agent here. Run `pond doctor` to see why, or turn Contained off in the window.",
  ),
  "contain-restricted": failed(
    "The CLI's managed settings or variables leave Pond no way to contain it. Ask its administrator to allow hooks, or turn Contained off in the window.",
  ),
  "contained-terminal": refused(
    "A contained agent has no extra terminals on this computer. Run the command in the background instead.",
  ),
  "contained-prompt": refused(
    "A contained agent cannot send itself a prompt, which could name any file. Go on in this turn instead.",
  ),
  "one-source": usage("Give only one of a branch, a pull request, an issue and a worktree."),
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
  "sandbox-secrets": refused(
    "Pond could not hide this project's secrets: it hides at most 1,000 .env and included files, and git must work there. Name whole folders in .worktreeinclude, or mend the repository.",
  ),
  "sandbox-project": refused(
    "A skill cannot use this folder as its project, since that would show it your home folder, credentials or Pond's files. Run it from a project's own folder.",
  ),
  "no-merge-base": failed(
    "The branch shares no history with its base. In a shallow clone run `git fetch --unshallow`; otherwise rebase it.",
  ),
  "merge-conflict": failed(
    "The merge has conflicts, so nothing was changed. Ask the agent to resolve them.",
  ),
  "merge-overwrites": failed(
    "The merge would overwrite uncommitted or ignored files, so nothing was changed. Commit or move them first.",
  ),
  "branch-moved": failed("The branch moved meanwhile, and nothing was changed. Try again."),
  "no-remote": failed("The repository has no remote. Add one with `git remote add`."),
  "not-github": failed(
    "The remote is not on GitHub, so there is no pull request. Use its own site.",
  ),
  "gh-missing": failed("GitHub's `gh` was not found. Install it and run `gh auth login`."),
  "gh-sign-in": failed("`gh` is not signed in to this host. Run `gh auth login`."),
  "gh-no-drafts": failed(
    "This repository cannot have draft pull requests. Push again to open an ordinary one.",
  ),
  "gh-unreachable": failed("GitHub could not be reached. Check the network, and try again."),
  "gh-rate-limit": failed("GitHub is limiting your requests. Try again in a few minutes."),
  "gh-access": failed(
    "Your GitHub account may not do that in this repository. Run `gh auth status` to see which account `gh` uses.",
  ),
  "gh-moved": refused(
    "The pull request or its base got a new commit meanwhile, so nothing was merged. Look at it, and try again.",
  ),
  "gh-not-mergeable": refused(
    "GitHub will not merge it now, because of a conflict, a missing review or check, or a merge queue. Open it on GitHub to see which.",
  ),
  "no-such-issue": failed("The repository has no such issue. Check its number."),
  "issue-too-long": usage("The prompt and the issue are too long together. Shorten the prompt."),
  "other-repository": refused(
    "That address is of another repository than this project's. Choose that repository's folder first.",
  ),
  "branch-taken": refused(
    "That branch name is taken, here or on the remote, or clashes with one that is. Choose another.",
  ),
  "name-with-source": usage("Only a new branch can be named. Leave out the name."),
  "gh-failed": failed("GitHub did not do it. Run `gh pr status` in the Shell tab to see why."),
  "no-such-pull-request": failed("The repository has no such pull request. Check its number."),
});

export type RefusalCode = keyof typeof REFUSALS;
