/** Turning Friends on, and who is a friend. */
import { isRefusal, Refusal } from "../../../core/refusals.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import type { TaskParts } from "../../../features/friends/tasks/parts.ts";
import * as ask from "../../../features/friends/tasks/people_questions.ts";
import { friendsState } from "../../../features/friends/tasks/views.ts";
import type { Handler } from "../context.ts";

export const list: Handler<"friends.list"> = async ({ daemon }) => {
  await daemon.settings.ready;
  await daemon.friends.ready();
  return friendsState(daemon);
};

export const turnOn: Handler<"friends.turnOn"> = async ({ daemon }, args) => {
  await daemon.settings.ready;
  await daemon.friends.turnOn(args);
};

export const turnOff: Handler<"friends.turnOff"> = ({ daemon }) =>
  daemon.friends.choices.change((choices) => void (choices.on = false), { isSafer: true });

export const retry: Handler<"friends.retry"> = ({ daemon }) => daemon.friends.call("retry");

export const invite: Handler<"friends.invite"> = async ({ daemon }) => ({
  link: await daemon.friends.call("invite"),
});

export const cancelInvites: Handler<"friends.cancelInvites"> = ({ daemon }) =>
  daemon.friends.call("cancelInvites");

export const open: Handler<"friends.open"> = async ({ daemon, asker }, { link, inWindow }) => {
  await daemon.settings.ready;
  try {
    await daemon.sheets.ask(ask.joinQuestion(await daemon.friends.call("preview", link)), asker);
    await daemon.friends.call("join", link);
  } catch (error) {
    if (inWindow && error instanceof Refusal && !isRefusal(error, "denied", "no-answer")) {
      const text = `The invite link did not open. ${error.message}`;
      daemon.linkNotice = { id: "link", text, action: null, dismissible: true };
      daemon.dismissed.delete("link");
      daemon.changes.notify();
      daemon.window.openOrRaise().catch(() => {});
    }
    throw error;
  }
};

/** With no answer they go on waiting, since the owner may only be away. */
export async function askAboutJoin(
  { friends, sheets }: TaskParts,
  id: string,
  asker: Asker,
): Promise<void> {
  const friend = (await friends.call("view")).friends.find((friend) =>
    friend.id === id && friend.stage === "asking"
  );
  if (!friend) throw new Refusal("no-such-friend");
  try {
    await sheets.ask(ask.askingQuestion(friend), asker);
  } catch (error) {
    if (isRefusal(error, "denied")) await friends.call("decline", id);
    throw error;
  }
  await friends.call("accept", id, friend.safetyCode);
}

export const answer: Handler<"friends.answer"> = ({ daemon, asker }, { friend }) =>
  askAboutJoin(daemon, friend, asker);

export const remove: Handler<"friends.remove"> = async (
  { daemon: { friends, sheets }, asker },
  { friend },
) => {
  await sheets.ask(ask.removeFriendQuestion(friends.friend(friend)), asker);
  await friends.call("remove", friend);
};

export const block: Handler<"friends.block"> = async (
  { daemon: { friends, sheets }, asker },
  { friend },
) => {
  const member = friends.view?.groups.flatMap(({ members }) => members).find(({ id }) =>
    id === friend
  );
  await sheets.ask(ask.blockQuestion(member ?? friends.friend(friend)), asker);
  await friends.call("block", friend);
};

export const unblock: Handler<"friends.unblock"> = ({ daemon }, { friend }) =>
  daemon.friends.call("unblock", friend);

export const setReports: Handler<"friends.reports"> = ({ daemon }, { enabled }) =>
  daemon.friends.choices.change((choices) => void (choices.reports = enabled), {
    isSafer: !enabled,
  });

export const setSync: Handler<"friends.sync"> = async ({ daemon, asker }, { repo, enabled }) => {
  if (enabled) await daemon.sheets.ask(ask.syncQuestion(repo), asker);
  await daemon.friends.choices.change((choices) => {
    choices.sync = [...choices.sync.filter((other) => other !== repo), ...enabled ? [repo] : []];
  }, { isSafer: !enabled });
};
