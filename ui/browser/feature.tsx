import type { Feature } from "../model/registry.ts";
import { browserActions } from "./browser_actions.ts";
import { BrowserTab } from "./browser_tab.tsx";
import { ProjectOrigins } from "./project_origins.tsx";

export const browserFeature: Feature = {
  tabs({ browser }) {
    const { blocked = [], tabs = [], takenOver } = browser ?? {};
    const isUrgent = blocked.length > 0;
    const sign = isUrgent
      ? `${blocked.length} blocked`
      : takenOver
      ? "yours"
      : tabs.length > 0 && "on";
    return [{
      key: "browser",
      label: "Browser",
      icon: "globe",
      rank: 40,
      View: BrowserTab,
      sign,
      isUrgent,
    }];
  },
  actions: { tools: (agent) => agent ? browserActions(agent) : [] },
  parts: { projectSettings: (project) => <ProjectOrigins project={project} /> },
};
