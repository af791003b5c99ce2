import * as z from "zod";
import { toolsFor } from "../../core/callers/tool.ts";
import type { FriendsCalls } from "./daemon.ts";
import { isRefusal } from "./refusals.ts";
import { CARD_SECONDS, MAX_SUMMARY_LENGTH } from "./tasks/limits.ts";

const tool = toolsFor<FriendsCalls>();

const WAITS = "The group does not have it yet: it waits to be sent, so do not repeat it.";

export const FRIENDS_TOOLS = {
  post_task: tool({
    description:
      `Offer a task in this project to one of your owner's groups of friends. Your owner has ${CARD_SECONDS} seconds to post or discard it. Once it is posted, everyone in that group can read it and give it to an agent of their own.`,
    input: {
      title: z.string(),
      body: z.string().describe("All that someone else's agent needs to know"),
      group: z.string().optional().describe("Its name, if several groups have this project"),
    },
    readOnly: false,
    call: (client, args) =>
      client.call("self.task.post", args).then(
        ({ sent }) => sent ? "Posted." : `Your owner agreed. ${WAITS}`,
        (error) => {
          if (!isRefusal(error, "no-answer", "denied")) throw error;
          return `Not posted: ${isRefusal(error, "denied") ? "your owner said no" : "no answer"}.`;
        },
      ),
  }),
  finish_task: tool({
    description:
      "If you were started on a friend's task, say that it is done. Your owner reads the summary, and so does everyone in the task's group unless your owner has turned that off. It pushes nothing.",
    input: {
      summary: z.string().describe(`What you did, in at most ${MAX_SUMMARY_LENGTH} characters`),
    },
    readOnly: false,
    call: (client, args) =>
      client.call("self.task.finish", args).then(({ shared, sent }) =>
        `Your owner has been told. ${
          !shared
            ? "The group has not: your owner finishes the task."
            : sent
            ? "So has the group."
            : WAITS
        }`
      ),
  }),
};
