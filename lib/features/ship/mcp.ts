import * as z from "zod";
import { toolsFor } from "../../core/callers/tool.ts";
import type { ShipCalls } from "./daemon.ts";

const tool = toolsFor<ShipCalls>();

export const SHIP_TOOLS = {
  preview_pull_request: tool({
    description:
      "See the title, branch, base and commits that a pull request from your branch would have. It pushes nothing.",
    input: {},
    readOnly: true,
    call: (client) => client.call("agent.pr", {}).then(JSON.stringify),
  }),
  propose_pull_request: tool({
    description:
      "Propose the text with which your owner commits your work and opens its pull request. They see it in Pond, and can edit it. It commits, renames and pushes nothing.",
    input: {
      title: z.string().optional().describe("The pull request's title, on one line"),
      description: z.string().optional().describe("The pull request's description, in Markdown"),
      branch: z.string().optional().describe("A name for the branch"),
      commit_message: z.string().optional().describe("For the changes that are not yet committed"),
    },
    readOnly: false,
    async call(client, { commit_message: message, ...rest }) {
      await client.call("self.propose", { ...rest, message });
      return "Your owner will see this when they commit or push.";
    },
  }),
};
