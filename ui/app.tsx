import type { JSX } from "preact";
import { AgentPage } from "./agent/agent_page.tsx";
import { RenameDialog } from "./agent/rename_dialog.tsx";
import { ActivityPage } from "./feed/feed.tsx";
import { FriendsOverlay } from "./friends/dialogs.tsx";
import { InboxPage } from "./friends/inbox/inbox_page.tsx";
import { findGroup } from "./friends/model.ts";
import { FriendsPage } from "./friends/settings/friends_page.tsx";
import { GroupPage } from "./friends/settings/group_page.tsx";
import { overlay, page, selected } from "./model/navigation.ts";
import { connected, connectionFailure, findAgent } from "./model/state.ts";
import { NewAgentDialog } from "./new_agent/new_agent_dialog.tsx";
import { UnstartedBars } from "./new_agent/unstarted_bars.tsx";
import { Overview } from "./overview/overview.tsx";
import { Palette } from "./palette/palette.tsx";
import { Empty } from "./parts/empty.tsx";
import { Menu } from "./parts/menu.tsx";
import { Notices } from "./parts/notices.tsx";
import { Toasts } from "./parts/toasts.tsx";
import { SettingsPage } from "./settings/settings_page.tsx";
import { shownSheet } from "./sheets/queue.ts";
import { SheetDialog } from "./sheets/sheet_dialog.tsx";
import { CommitDialog } from "./ship/commit_dialog.tsx";
import { PullRequestDialog } from "./ship/pull_request_dialog.tsx";
import { PushDialog } from "./ship/push_dialog.tsx";
import { Sidebar } from "./sidebar/sidebar.tsx";
import { SkillsPage } from "./skills/skills_page.tsx";
import { WorktreesPage } from "./workspace/worktrees_page.tsx";

const AGENT_DIALOGS = {
  "rename": RenameDialog,
  "commit": CommitDialog,
  "push": PushDialog,
  "pull-request": PullRequestDialog,
};

export function App(): JSX.Element {
  if (!connected.value) {
    return (
      <main>
        {connectionFailure.value
          ? <Empty title="Pond could not open" text={connectionFailure.value} />
          : <Empty text="Opening Pond… If this stays, close the window and run pond again." />}
      </main>
    );
  }
  const sheet = shownSheet.value;
  return (
    <>
      <Sidebar />
      <main>
        <CurrentPage />
        <UnstartedBars />
        <Notices />
        <Toasts />
      </main>
      <CurrentOverlay />
      <Menu />
      {sheet && <SheetDialog key={sheet.id} sheet={sheet} />}
    </>
  );
}

function CurrentPage(): JSX.Element {
  if (selected.value) return <AgentPage agent={selected.value} />;
  if (page.value.kind === "activity") return <ActivityPage />;
  if (page.value.kind === "worktrees") return <WorktreesPage />;
  if (page.value.kind === "settings") return <SettingsPage />;
  if (page.value.kind === "skills") return <SkillsPage />;
  if (page.value.kind === "inbox") return <InboxPage />;
  if (page.value.kind === "friends") return <FriendsPage />;
  if (page.value.kind === "group") {
    const group = findGroup(page.value.id);
    return group ? <GroupPage key={group.id} group={group} /> : <FriendsPage />;
  }
  return <Overview />;
}

function CurrentOverlay(): JSX.Element | null {
  const current = overlay.value;
  if (!current) return null;
  if (current.kind === "friends") return <FriendsOverlay dialog={current.dialog} />;
  if (!("id" in current)) return current.kind === "palette" ? <Palette /> : <NewAgentDialog />;
  const agent = findAgent(current.id);
  if (!agent) return null;
  const AgentDialog = AGENT_DIALOGS[current.kind];
  return <AgentDialog agent={agent} />;
}
