import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { showAgent } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { Icon } from "../parts/icon.tsx";
import { Setting } from "../settings/controls.tsx";
import { ContainedTab } from "./contained_tab.tsx";
import { Hosts } from "./hosts.tsx";

function blockedCount({ containment }: AgentState): number {
  return containment?.blocked.filter(({ why }) => why === "not-granted").length ?? 0;
}

function Sign({ agent }: { agent: AgentState }): JSX.Element | null {
  if (!agent.contained) return null;
  return (
    <button
      type="button"
      class="contained-sign good"
      title="The kernel keeps its commands in its worktree. Show what it can reach."
      onClick={() => showAgent(agent.id, "contained")}
    >
      <Icon name="shield" size={13} />
      Contained
    </button>
  );
}

export const containedFeature: Feature = {
  tabs(agent) {
    const count = blockedCount(agent);
    return !agent.containment ? [] : [{
      key: "contained",
      label: "Contained",
      icon: "shield",
      rank: 45,
      View: ContainedTab,
      sign: count > 0 && `${count} blocked`,
      isUrgent: count > 0,
    }];
  },
  marks(agent) {
    if (!agent.contained) return [];
    return blockedCount(agent) > 0
      ? [{ kind: "contained", icon: "shield", tone: "attention", label: "Host blocked" }]
      : [];
  },
  parts: {
    headerChips: (agent) => <Sign agent={agent} />,
    rowDetail: ({ contained }) =>
      contained && (
        <span class="contained-mark" role="img" aria-label="Contained" title="Contained">
          <Icon name="shield" size={12} />
        </span>
      ),
    cardMarks: ({ contained }) =>
      contained && (
        <span class="mark good">
          <Icon name="shield" size={13} />
          Contained
        </span>
      ),
    projectSettings: ({ repo, hosts }) => (
      <Setting label="Hosts for contained agents" hint="Their commands reach no other.">
        <Hosts repo={repo} hosts={hosts} />
      </Setting>
    ),
  },
};
