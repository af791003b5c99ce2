/** What can be done about Friends as a whole, and about one person. */
import type { Project } from "../../lib/apps/daemon/api.ts";
import type { FriendInfo, Person } from "../../lib/features/friends/service/types.ts";
import { call } from "../link/daemon.ts";
import { copyText } from "../link/host.ts";
import type { Action, ButtonAction } from "../model/action.ts";
import { openSheet } from "../model/sheets.ts";
import { state } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { friends, openDialog } from "./model.ts";

export const COPY_INVITE: ButtonAction = {
  id: "copy-invite",
  label: "Copy invite link",
  short: "Copy invite link",
  icon: "link",
  run: () =>
    attempt(
      call("friends.invite", {}).then(({ link }) => {
        copyText(link);
        note("Copied. The link works for one person, for 48 hours.");
      }),
    ),
};

export const CANCEL_INVITES: Action = {
  id: "cancel-invites",
  label: "Cancel unused invite links",
  icon: "close",
  run: () =>
    attempt(
      call("friends.cancelInvites", {}).then(() => note("Your unused links no longer work.")),
    ),
};

export const OPEN_INVITE: ButtonAction = {
  id: "open-invite",
  label: "Open an invite link…",
  short: "Open an invite link…",
  icon: "paste",
  run: () => openDialog({ name: "open-invite" }),
};

export const RETRY: ButtonAction = {
  id: "retry-relay",
  label: "Retry the relay",
  short: "Retry",
  icon: "refresh",
  run: () => attempt(call("friends.retry", {})),
};

export const TURN_OFF: ButtonAction = {
  id: "friends-off",
  label: "Turn off Friends",
  short: "Turn off",
  icon: "people",
  run: () => attempt(call("friends.turnOff", {})),
};

export const CLEAR_USAGE: ButtonAction = {
  id: "clear-usage",
  label: "Stop waiting for the usage limit",
  short: "Stop waiting",
  icon: "play",
  run: () => attempt(call("usage.clear", {})),
};

export function reportsAction(): Action {
  const enabled = !friends.value.reports;
  return {
    id: "reports",
    label: `${enabled ? "Share" : "Stop sharing"} agents' reports with groups`,
    icon: "message",
    run: () => attempt(call("friends.reports", { enabled })),
  };
}

export function syncAction({ repo, name }: Pick<Project, "repo" | "name">): ButtonAction {
  const enabled = !friends.value.sync.includes(repo);
  return {
    id: `sync-${repo}`,
    label: `Turn ${enabled ? "on" : "off"} Sync with GitHub for ${oneLine(name)}`,
    short: `Turn ${enabled ? "on" : "off"} Sync`,
    icon: "refresh",
    run: () => attempt(call("friends.sync", { repo, enabled })),
  };
}

/** Their sheet may still be in the queue, and a second would only repeat it. */
function answer({ id, safetyCode }: FriendInfo): void {
  const queued = state.value.sheets.find(({ facts }) =>
    facts[0]?.label === "Safety code" && facts[0].text.replaceAll("\n", " ") === safetyCode
  );
  if (queued) openSheet(queued.id);
  else attempt(call("friends.answer", { friend: id }));
}

export function friendActions(friend: FriendInfo): ButtonAction[] {
  const { id } = friend;
  const name = oneLine(friend.name);
  const first: ButtonAction = friend.stage === "asking"
    ? {
      id: `answer-${id}`,
      label: `Answer ${name}…`,
      short: "Answer…",
      icon: "shield",
      run: () => answer(friend),
    }
    : {
      id: `remove-${id}`,
      label: `Remove ${name} from your friends`,
      short: "Remove",
      icon: "minus",
      run: () => attempt(call("friends.remove", { friend: id })),
    };
  return [first, blockAction(friend)];
}

export function blockAction({ id, name }: Person): ButtonAction {
  return {
    id: `block-${id}`,
    label: `Block ${oneLine(name)}`,
    short: "Block",
    icon: "close",
    run: () => attempt(call("friends.block", { friend: id })),
  };
}

export function unblockAction({ id, name }: Person): ButtonAction {
  return {
    id: `unblock-${id}`,
    label: `Unblock ${oneLine(name)}`,
    short: "Unblock",
    icon: "check",
    run: () => attempt(call("friends.unblock", { friend: id })),
  };
}
