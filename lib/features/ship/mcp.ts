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
};
