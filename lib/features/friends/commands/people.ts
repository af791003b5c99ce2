/** Turning Friends on, and who is a friend. */
import * as z from "zod";
import { Refusal } from "../../../base/refusal.ts";
import { upTo } from "../../../base/text/checked.ts";
import { command, none, OWNER_OR_SHELL, owners, repo } from "../../../core/callers/command.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import {
  MAX_ADDRESS_LENGTH,
  MAX_LINK_LENGTH,
  MAX_SECRET_LENGTH,
} from "../../../protocol/wire/limits.ts";
import { isRefusal, refusal } from "../refusals.ts";
import { askWhile } from "../tasks/ask_while.ts";
import type { TaskHost } from "../tasks/host.ts";
import * as ask from "../tasks/people_questions.ts";
import { part } from "../tasks/parting.ts";
import { keepUp } from "../tasks/upkeep.ts";
import { friendsState } from "../tasks/views.ts";
import { enabled, itemId, key, name } from "./schemas.ts";

const aFriend = z.object({ friend: key });

/** With no answer they go on waiting, since the owner may only be away. */
export async function askAboutJoin(
  host: TaskHost,
  id: string,
  asker: Asker,
): Promise<void> {
  const { friends } = host;
  const friend = (await friends.call("view")).friends.find((friend) =>
    friend.id === id && friend.stage === "asking"
  );
  if (!friend) throw refusal("no-such-friend");
  const check = () => {
    const waits = friends.view?.friends.some(({ stage, safetyCode }) =>
      stage === "asking" && safetyCode === friend.safetyCode
    );
    if (!waits) throw refusal("no-such-friend");
  };
  try {
    await askWhile(host, ask.askingQuestion(friend), { asker, check });
  } catch (error) {
    if (isRefusal(error, "denied")) await friends.call("decline", id);
    throw error;
  }
  await friends.call("accept", id, friend.safetyCode);
}

export function peopleCommands(host: TaskHost, showLinkFailure: (text: string) => void) {
  const { friends, settings, sheets } = host;
  return {
    "friends.list": command({
      wants: "list your friends",
      access: OWNER_OR_SHELL,
      args: none,
      run: async () => {
        await settings.ready;
        await friends.ready();
        return friendsState(host);
      },
    }),
    /** `moved` confirms that a new address is the same relay. Without `secret`, the last one stays. */
    "friends.turnOn": owners(
      "turn on Friends",
      z.object({
        name,
        relay: upTo(MAX_ADDRESS_LENGTH),
        secret: upTo(MAX_SECRET_LENGTH).optional(),
        moved: enabled.optional(),
      }),
      async (args) => {
        await settings.ready;
        await friends.turnOn(args);
      },
    ),
    "friends.turnOff": owners(
      "turn off Friends",
      none,
      () => friends.choices.change((choices) => void (choices.on = false), { isSafer: true }),
    ),
    /** Tries the relay now, rather than after the back-off. */
    "friends.retry": owners("reconnect to the relay", none, () => friends.call("retry")),
    "friends.invite": owners("make an invite link", none, async () => ({
      link: await friends.call("invite"),
    })),
    "friends.cancelInvites": owners(
      "cancel invite links",
      none,
      () => friends.call("cancelInvites"),
    ),
    /** Asks through a sheet that shows the safety code. */
    "friends.open": command({
      wants: "open an invite link",
      access: OWNER_OR_SHELL,
      args: z.object({ link: upTo(MAX_LINK_LENGTH), inWindow: z.boolean().optional() }),
      run: async ({ link, inWindow }, { asker }) => {
        await settings.ready;
        try {
          await sheets.ask(ask.joinQuestion(await friends.call("preview", link)), asker);
          return { sent: await friends.call("join", link) };
        } catch (error) {
          if (inWindow && error instanceof Refusal && !isRefusal(error, "denied", "no-answer")) {
            const text = `The invite link did not open. ${error.message}`;
            showLinkFailure(text);
          }
          throw error;
        }
      },
    }),
    /** Opens the sheet again for someone who is "asking". */
    "friends.answer": owners(
      "add a friend",
      aFriend,
      ({ friend }, { asker }) => askAboutJoin(host, friend, asker),
    ),
    /** Removing and blocking ask through a sheet. */
    "friends.remove": owners(
      "remove a friend",
      aFriend,
      ({ friend }, { asker }) => part(host, friend, { how: "remove", asker }),
    ),
    "friends.block": owners(
      "block someone",
      aFriend,
      ({ friend }, { asker }) => part(host, friend, { how: "block", asker }),
    ),
    "friends.unblock": owners("unblock someone", aFriend, async ({ friend }) => {
      await friends.call("unblock", friend);
      await keepUp(host);
    }),
    "friends.reports": owners("change what agents report", z.object({ enabled }), async (args) => {
      const { enabled } = args;
      await friends.choices.change((choices) => void (choices.reports = enabled), {
        isSafer: !enabled,
      });
      await keepUp(host);
    }),
    /** Without `id` it dismisses every note. */
    "friends.dismiss": owners(
      "dismiss a note",
      z.object({ id: itemId.optional() }),
      ({ id }) =>
        friends.choices.change((choices) => {
          choices.notes = choices.notes.filter((note) => id !== undefined && note.id !== id);
        }, { isSafer: true }),
    ),
    /** Turning it on asks through a sheet. */
    "friends.sync": owners(
      "change Sync with GitHub",
      z.object({ repo, enabled }),
      async ({ repo, enabled }, { asker }) => {
        if (enabled) await sheets.ask(ask.syncQuestion(repo), asker);
        await friends.choices.change((choices) => {
          choices.sync = [
            ...choices.sync.filter((other) => other !== repo),
            ...enabled ? [repo] : [],
          ];
        }, { isSafer: !enabled });
        await keepUp(host);
      },
    ),
  };
}
