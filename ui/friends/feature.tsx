import type { JSX } from "preact";
import type { Feature } from "../model/registry.ts";
import { FriendsOverlay } from "./dialogs.tsx";
import { InboxPage } from "./inbox/inbox_page.tsx";
import { findGroup } from "./model.ts";
import { friendsActions } from "./palette_actions.ts";
import { FriendsEntry } from "./settings/friends_entry.tsx";
import { FriendsPage } from "./settings/friends_page.tsx";
import { GroupPage } from "./settings/group_page.tsx";
import { InboxPlace, SidebarFriends } from "./sidebar_friends.tsx";
import { openNotification, subjectsInView } from "./task_news.ts";
import { followTasks } from "./tasks.ts";
import { followConnection } from "./unsent.ts";

function GroupOrFriends({ id }: { id?: string }): JSX.Element {
  const group = findGroup(id);
  return group ? <GroupPage key={group.id} group={group} /> : <FriendsPage />;
}

export const friendsFeature: Feature = {
  start() {
    followTasks();
    followConnection();
  },
  pages: {
    inbox: { View: InboxPage },
    friends: { View: FriendsPage, under: "settings" },
    group: { View: GroupOrFriends, under: "settings" },
  },
  pageOfSheet: ({ inInbox }) => inInbox ? "inbox" : undefined,
  subjectsInView,
  openNotification,
  dialogs: { friends: FriendsOverlay },
  actions: { last: friendsActions },
  parts: {
    sidebarTop: () => <InboxPlace />,
    sidebarSections: () => <SidebarFriends />,
    settingsTop: () => <FriendsEntry />,
  },
};
