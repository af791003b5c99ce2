import { showAgent } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { fork } from "./turn_actions.ts";
import { TurnsTab } from "./turns_tab.tsx";

export const turnsFeature: Feature = {
  tabs: () => [{
    key: "turns",
    label: "Turns",
    icon: "clock",
    rank: 95,
    View: TurnsTab,
    isInMenu: true,
  }],
  actions: {
    menuStart: ({ id }) => [
      { id: "turns", label: "Turns and rewind", icon: "clock", run: () => showAgent(id, "turns") },
      { id: "fork", label: "Fork agent", icon: "branch", run: () => fork(id) },
    ],
  },
};
