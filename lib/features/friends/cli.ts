/** The subcommands about Friends. Everything that changes something is done in the window. */
import { table } from "../../base/text/table.ts";
import { visible } from "../../base/text/visible.ts";
import { number, textOf } from "../../core/callers/operands.ts";
import type { Service, Subcommand } from "../../core/callers/subcommand.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import { revoke } from "../../os/process/own.ts";
import type { FriendsState } from "./api.ts";
import type { FriendsCalls } from "./daemon.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { remedyFor } from "./remedy.ts";

function whyOff({ needsKeyring }: FriendsState): string {
  return REFUSALS[needsKeyring ? "friends-keyring" : "friends-off"].message;
}

/** For each group that has any, what waits to be sent, and what would let it go. */
function unsentIn(
  { me, connection, groups }: Pick<FriendsState, "me" | "connection" | "groups">,
): string[] {
  return groups.filter(({ waiting }) => waiting.length > 0).map((group) => {
    const remedy = "reason" in connection ? connection.reason : remedyFor(group, me?.id);
    return [
      `Waiting to be sent to ${group.name}:`,
      ...group.waiting.map(({ text }) => `  ${text}`),
      ...remedy ? [remedy] : [],
    ].join("\n");
  });
}

const friends: Subcommand<FriendsCalls> = {
  usage: "",
  summary: "List your friends and groups",
  operands: [0, 0],
  async run({ connect }) {
    const state = await (await connect()).call("friends.list", {});
    const { on, needsKeyring, me, relay, connection, friends, groups, notes } = state;
    const people = friends.map(({ id, name, stage }) => ({ id, name, stage }));
    const shown = groups.map(({ id, name, admin, members, projects, status, waiting }) => ({
      id,
      name,
      admin,
      members,
      projects,
      status,
      waiting,
    }));
    const names = (list: { name: string }[]) => list.map(({ name }) => name).join(", ") || "none";
    const sections = [
      `${me?.name ?? "You"} on ${relay}: ${
        "reason" in connection ? connection.reason : connection.state
      }`,
      people.length
        ? table([["FRIEND", "STAGE"], ...people.map(({ name, stage }) => [name, stage])])
        : "No friends yet.",
      shown.length
        ? table([
          ["GROUP", "STATUS", "PROJECTS", "MEMBERS"],
          ...shown.map((
            { name, status, projects, members },
          ) => [name, status, names(projects), names(members)]),
        ])
        : "No groups yet.",
      ...unsentIn({ me, connection, groups }),
      ...notes.length ? [notes.map(({ text }) => text).join("\n")] : [],
    ];
    return {
      json: { on, needsKeyring, me, relay, connection, friends: people, groups: shown, notes },
      text: on ? visible(sections.join("\n\n")) : whyOff(state),
    };
  },
};

const tasks: Subcommand<FriendsCalls> = {
  usage: "",
  summary: "List your groups' tasks",
  operands: [0, 0],
  async run({ connect }) {
    const client = await connect();
    const state = await client.call("friends.list", {});
    const { on, groups } = state;
    const all = await client.call("tasks.list", {});
    const rows = all.map(({ group, number, status, author, taker, title }) => {
      const { name, members } = groups.find(({ id }) => id === group) ?? { name: "", members: [] };
      const nameOf = (id: string | null) => members.find((member) => member.id === id)?.name ?? "-";
      return [name, String(number), status, nameOf(author), nameOf(taker), title];
    });
    const text = rows.length
      ? table([["GROUP", "TASK", "STATUS", "FROM", "TAKER", "TITLE"], ...rows])
      : "No tasks.";
    return {
      json: all,
      text: on ? visible([text, ...unsentIn(state)].join("\n\n")) : whyOff(state),
    };
  },
};

const openInvite: Subcommand<FriendsCalls> = {
  usage: "LINK",
  summary: "Open a friend's invite link, which the window then asks about",
  details: "A LINK of - is read from standard input, which keeps it out of your shell's history.",
  options: { "--in-window": { about: "If it fails, say why in the window too" } },
  operands: [1, Infinity],
  async run({ operands, connect, has }) {
    const link = await textOf(operands);
    const { sent } = await (await connect()).call("friends.open", {
      link,
      inWindow: has("--in-window"),
    });
    const text = sent
      ? "They are asked to add you."
      : "Your request waits to be sent to the relay.";
    return { json: { asked: true, sent }, text };
  },
};

const usage: Subcommand<FriendsCalls> = {
  usage: "report --percent N [--resets-at TIME]",
  summary: "Tell Pond how much of your usage limit is spent",
  details: "From 90 percent, Auto waits until TIME, or for 15 minutes. No report can end a wait.",
  options: {
    "--percent": { value: "N", about: "How much is spent" },
    "--resets-at": {
      value: "TIME",
      about: "When the limit resets: ISO 8601, or seconds since 1970",
    },
  },
  operands: [1, 1],
  async run(invocation) {
    const percent = number(invocation, "--percent");
    if (invocation.operands[0] !== "report" || percent === undefined) {
      throw refusal("bad-usage", "Usage: pond usage report --percent N.");
    }
    const time = invocation.value("--resets-at");
    const resetsAt = time === undefined
      ? time
      : /^\d+$/.test(time)
      ? 1000 * Number(time)
      : /^\d{4}-/.test(time)
      ? Date.parse(time)
      : NaN;
    if (Number.isNaN(resetsAt)) {
      throw refusal("bad-argument", "--resets-at needs a time such as 2027-01-31T18:00:00Z.");
    }
    const result = await (await invocation.connect()).call("usage.report", { percent, resetsAt });
    return {
      json: result,
      text: result.waitsUntil ? `Auto waits until ${result.waitsUntil}.` : "Auto does not wait.",
    };
  },
};

export const FRIENDS_SUBCOMMANDS = { friends, tasks, open: openInvite, usage };

export const friendsService: Service = async (socket) => {
  revoke("run", "sys");
  const { serveFriends } = await import("./service/service.ts");
  releaseFreeMemory();
  await serveFriends(socket);
};
