import { catalogue, failed, refused, timeout, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "friends-off": failed("Friends is off. Turn it on in Settings › Friends."),
  "friends-keyring": failed("Friends keeps its keys in the keyring. Unlock it and try again."),
  "keyring-block": failed(
    "They are not blocked, since that needs the keyring. Only Auto has ended for them. Unlock the keyring and block them again.",
  ),
  "keyring-remove": failed(
    "They are still your friend, since removing them needs the keyring. Only Auto has ended for them. Unlock the keyring and remove them again.",
  ),
  "no-such-friend": failed("That person is not among your friends. See `pond friends`."),
  "no-such-group": failed("You are not in that group. See `pond friends`."),
  "not-admin": refused("Only the group's admin can do that. Ask them."),
  "group-not-ready": failed(
    "The group is not up to date with the relay. Check the connection in Settings › Friends.",
  ),
  "leaving": refused("You are leaving that group. To stay, withdraw that in the Inbox."),
  "too-many-projects": refused("A group can have 12 projects. Unlink one first."),
  "not-linked": failed("That project is not linked to the group. Ask its admin to link it."),
  "no-clone": failed("None of your projects has that remote. Clone it and add it to Pond."),
  "no-such-member": failed("That person is not in the group. See `pond friends`."),
  "no-members": usage("Tick at least one member whose tasks Auto may take."),
  "no-such-task": failed("There is no such task. See `pond tasks`."),
  "too-many-tasks": refused("You have 50 unfinished tasks in this group. Cancel some first."),
  "task-gone": failed("The task was taken by someone else, finished or cancelled. See the Inbox."),
  "task-waiting": refused(
    "An earlier change to this task is waiting to be sent. Wait for it, or have it withdrawn in the Inbox.",
  ),
  "not-sent": failed(
    "It no longer waits to be sent, and the group has not confirmed it. See the Inbox.",
  ),
  "not-waiting": failed("That is no longer waiting, so it was not withdrawn. See the Inbox."),
  "task-barred": refused("This task's poster does not let you take it. Pick another."),
  "take-off": refused("The take mode for this task is Off. Change it in Settings › Friends."),
  "take-unconfirmed": timeout(
    "The relay has not confirmed the take, so no agent started. If the task becomes yours, start it from the Inbox.",
  ),
  "not-your-task": refused("Only a task's poster can cancel it, and only its taker can end it."),
  "sync-off": refused(
    "This needs code from a friend's branch. Turn on Sync with GitHub for the project first.",
  ),
  "not-pushed": failed("The agent's branch has commits that its remote lacks. Push it first."),
  "no-result": failed("The task has no pushed branch yet. Wait for its taker to push."),
  "commit-missing": failed(
    "Your remote's copy of that branch does not have the task's commit. Ask your friend to push it.",
  ),
  "no-fast-forward": failed(
    "None of your agents is on the task's branch, or the branch has moved on. Open the result as a new agent.",
  ),
  "sensitive-branch": refused(
    "That branch changes files that steer an agent or run code. Open it as a new agent, which shows them first.",
  ),
  "posts-not-allowed": refused(
    "No group takes tasks from agents for this project. Ask the owner to allow it in Settings › Friends.",
  ),
  "which-group": usage("Several groups fit. Ask the owner which, and give its name."),
  "task-cancelled": failed("The task was cancelled, so the group was not told. Tell your owner."),
  "holds-git-secret": refused(
    "The text holds a token or password from the project's git configuration, so the group was not told. Write it without that.",
  ),
  "holds-variable": refused(
    "The text holds the value of a secret-looking variable of the login shell, so the group was not told. Write it without that.",
  ),
  "holds-password": refused(
    "The text holds an address with a password, so the group was not told. Write it without that.",
  ),
  "secrets-unknown": failed(
    "Pond could not read the project's git configuration to check the text for secrets, so the group was not told. See that git works there, and try again.",
  ),
  "no-task": failed("This agent is not working on a friend's task. There is nothing to finish."),
});

export type RefusalCode = keyof typeof REFUSALS;
