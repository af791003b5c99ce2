import { showAgent } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { ArchivedChanges } from "./archived_changes.tsx";
import { ChangesTab } from "./changes_tab.tsx";
import { reviewActions } from "./review_actions.ts";

export const reviewFeature: Feature = {
  tabs: ({ marks }) => [{
    key: "changes",
    label: "Changes",
    icon: "diff",
    rank: 10,
    View: ChangesTab,
    sign: marks?.files,
    isInMenu: true,
  }],
  archivedTabs:
    () => [{ key: "changes", label: "Changes", icon: "diff", rank: 10, View: ArchivedChanges }],
  actions: {
    menuStart: ({ id }) => [{
      id: "changes",
      label: "Review changes",
      icon: "diff",
      chord: "d",
      run: () => showAgent(id, "changes"),
    }],
    agent: reviewActions,
  },
};
