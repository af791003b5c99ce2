import { show } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { archived } from "../model/state.ts";
import { leadsTo, Place } from "../sidebar/place.tsx";
import { archiveAction, deleteAction, restoreAction } from "./archive_actions.ts";
import { ArchivedPane } from "./archived_pane.tsx";
import { WorktreesPage } from "./worktrees_page.tsx";

export const archiveFeature: Feature = {
  pages: { worktrees: { View: WorktreesPage } },
  actions: {
    menuEnd: (
      agent,
    ) => [
      agent.status === "archived" ? restoreAction(agent) : archiveAction(agent),
      deleteAction(agent),
    ],
    places: () => [{
      id: "worktrees",
      label: "Go to Worktrees: archived agents and disk use",
      icon: "archive",
      run: () => show({ kind: "worktrees" }),
    }],
  },
  parts: {
    sidebarBottom: () => (
      <Place icon="archive" {...leadsTo("worktrees")}>
        Worktrees
        {archived.value.length > 0 && (
          <span class="place-note faint">{archived.value.length} archived</span>
        )}
      </Place>
    ),
    archivedPanel: (agent) => <ArchivedPane agent={agent} />,
  },
};
