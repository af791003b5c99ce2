import type { Feature } from "../model/registry.ts";
import { AgentUsage } from "./agent_usage.tsx";
import { Limits } from "./limits.tsx";

export const usageFeature: Feature = {
  parts: {
    headerChips: (agent) => <AgentUsage agent={agent} />,
    cardDetail: (agent) => agent.status !== "needs-you" && <AgentUsage agent={agent} />,
    sidebarBottom: () => <Limits />,
  },
};
