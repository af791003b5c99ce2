import { FRIENDS_REFUSALS } from "../features/friends/refusals.ts";
import { COMPUTER_REFUSALS } from "../features/computer/refusals.ts";
import { failed, type Failure, refused, timeout, usage } from "../base/refusal.ts";
import { SKILL_REFUSALS } from "../features/skills/refusals.ts";
import { BROWSER_REFUSALS } from "../features/browser/refusals.ts";
import { WORK_REFUSALS } from "../refusals/work.ts";

/**
 * Every way in which Pond says no or gives up. Each is a fixed sentence with a next step, so none
 * can carry text from a terminal, a page or git. The keys are the `code` in JSON output.
 */
export const REFUSALS = {
  "bad-usage": usage("See `pond --help`."),
  "bad-hello": usage("The first line must be Pond's version handshake. Use the `pond` command."),
  "bad-message": usage("A message must be one JSON object with a command and args. Send it again."),
  "message-too-large": usage("The message is over 1 MiB or 16 levels deep. Send a smaller one."),
  "bad-argument": usage("Correct it and try again."),
  "unknown-command": refused(
    "The running daemon has no such command. After an upgrade, run `pond daemon restart`.",
  ),
  "wrong-protocol": failed("The running daemon speaks another protocol. Install a matching Pond."),
  "too-many-requests": refused("Too many requests at once. Wait a moment and try again."),
  "internal": failed(
    "Pond hit a fault of its own. Please report it with ptyd.log from its folder.",
  ),

  "owner-only": refused("Only the owner can do this. Use Pond's window."),
  "agent-only": refused("This needs a Pond agent. Start one with `pond new`."),
  "not-for-agents": refused("An agent cannot do this. Ask the owner to do it in Pond's window."),
  "other-agent": refused("An agent can act only on itself. Ask the owner to do it instead."),
  "other-terminal": refused("An agent can use only the terminals that it opened. Open one first."),
  "claude-terminal": refused("That is the agent's own terminal. Stop the agent instead."),
  "unknown-caller": refused(
    "This process belongs to no running agent and no shell of this user. Run it from your own terminal.",
  ),
  "denied": refused("The owner said no. Ask them before you try again."),
  "no-answer": refused("The owner did not answer in time. Ask them before you try again."),
  "cannot-ask": refused(
    "This needs the owner's click, and no window can open here. Run `pond` on a desktop first.",
  ),
  "too-many-sheets": refused("Too many questions are waiting for the owner. Wait for an answer."),
  "no-such-sheet": failed("That question is no longer open. There is nothing to answer."),

  "home-unusable": failed("Fix that, or set POND_HOME to another folder."),
  "data-newer": failed("A newer Pond wrote this data, and it was left untouched. Upgrade Pond."),
  "data-unreadable": failed(
    "state.db in the Pond folder cannot be opened. Restore it or move it away; worktrees are not in it.",
  ),
  "daemon-running": failed("Another pond-ptyd holds this Pond folder. End that process first."),
  "daemon-start": failed("Pond's daemon did not start. See ptyd.log in the Pond folder."),
  "not-resumed": failed("The daemon restarted, but not every agent. Use `pond resume ID`."),
  "daemon-lost": failed("Pond's daemon stopped before it answered. Run the command again."),
  "daemon-silent": timeout(
    "Pond's daemon does not answer. End the pond-ptyd process and try again.",
  ),
  "service-lost": failed("One of Pond's services stopped before it answered. Try again."),
  "service-upgraded": failed("Pond was upgraded under its daemon. Run `pond daemon restart`."),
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
  "sealed-full": failed("The sealed settings are full at 4 MiB. Remove something first."),

  "claude-missing": failed(
    "Claude Code was not found. Install it so that `claude` runs in a new terminal, or set its path in Pond's Settings.",
  ),
  "shell-hangs": failed(
    "Claude Code was not found, because your shell's start-up files did not finish. Fix them, or set the path of `claude` in Pond's Settings.",
  ),
  "claude-path": failed("Claude Code's path is not a program that can run. Fix it in Settings."),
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
  "git-no-space": failed("The disk is full. Free some space and try again."),
  "git-permission": failed("Git may not write to the repository. Check its permissions."),
  "git-too-large": failed("Git's answer is over 256 MiB. Ignore or remove generated files."),
  "no-folder": failed("That folder does not exist. Check the path."),
  "project-gone": failed(
    "The agent's repository was moved or removed. Move it back, or leave a link to it at its old path.",
  ),
  "not-a-repo": failed(
    "That folder is not in a git repository. Pick one, or run `git init` there.",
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
  "repo-settings": refused(
    "This tree's Claude Code settings differ from the default branch, and no window can open to show them. Run `pond new` or `pond resume` with --no-repo-settings to start without them.",
  ),
  "project-in-use": refused("That project still has agents, so it stays in the list."),

  "no-such-agent": failed("No agent has that id. Run `pond list` to see them."),
  "ambiguous-id": usage("More than one agent's id starts that way. Give more of it."),
  "which-agent": usage("Name the agent, or run this in its worktree. `pond list` shows them."),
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

  ...WORK_REFUSALS,
  ...FRIENDS_REFUSALS,
  ...COMPUTER_REFUSALS,
  ...SKILL_REFUSALS,
  ...BROWSER_REFUSALS,
} as const;

export type RefusalCode = keyof typeof REFUSALS;

export class Refusal extends Error {
  readonly failure: Failure;

  /** `cause` goes before the sentence. It is in Pond's own words, such as which field is wrong. */
  constructor(what: RefusalCode | Failure, cause?: string) {
    const { code, kind, message } = typeof what === "string"
      ? { code: what, ...REFUSALS[what] }
      : what;
    super(cause ? `${cause} ${message}` : message);
    this.failure = { code, kind, message: this.message };
  }
}

export function isRefusal(error: unknown, ...codes: RefusalCode[]): boolean {
  return error instanceof Refusal && (codes as string[]).includes(error.failure.code);
}
