import { show, showAgent } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { leadsTo, Place } from "../sidebar/place.tsx";
import { Conversation, sought } from "./conversation.tsx";
import { FindInConversation } from "./find_in_conversation.tsx";
import { SearchPage } from "./search_page.tsx";

export const historyFeature: Feature = {
  pages: { search: { View: SearchPage } },
  // Its terminal shows the same, so the tab is there only once it has been asked for.
  tabs: ({ id }) =>
    sought.value?.id === id
      ? [{
        key: "conversation",
        label: "Conversation",
        icon: "text",
        rank: 95,
        View: Conversation,
        isInMenu: true,
      }]
      : [],
  actions: {
    agent: ({ id }) => [{
      id: "conversation",
      label: "Read the conversation as text",
      icon: "text",
      run() {
        sought.value = { id, text: "" };
        showAgent(id, "conversation");
      },
    }],
    places: () => [{
      id: "search",
      label: "Search all agents",
      icon: "search",
      chord: "/",
      run: () => show({ kind: "search" }),
    }],
  },
  parts: {
    sidebarTop: () => <Place icon="search" chord="/" {...leadsTo("search")}>Search</Place>,
    archivedPanel: (agent) => <Conversation agent={agent} />,
    agentFind: (agent, props) => <FindInConversation agent={agent} {...props} />,
  },
};
