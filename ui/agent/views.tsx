import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { share, SHARES } from "../model/layout.ts";
import { currentTab, selected, showAgent, tabBeside, tabsOf } from "../model/navigation.ts";
import type { Tab } from "../model/registry.ts";
import { Divider } from "../parts/divider.tsx";
import { Pane } from "./pane.tsx";
import { Panel } from "./panel.tsx";

/** The agent's current tab, or its terminal with a tab beside it. */
export function Views({ agent }: { agent: AgentState }): JSX.Element {
  const [current, side] = [currentTab(agent), tabBeside(agent)];
  const view = (tab: Tab, grow: number) => (
    <Pane
      isActive={tab.key === current.key && agent.id === selected.value?.id}
      grow={grow}
      activate={() => showAgent(agent.id, side && tab.key)}
    >
      <div class="panel" role="tabpanel" aria-label={tab.label}>
        <Panel agent={agent} tab={tab} />
      </div>
    </Pane>
  );
  return (
    <div class={side ? "views split" : "views"}>
      {side ? view(tabsOf(agent)[0], share.value) : view(current, 1)}
      {side && (
        <Divider
          label="Terminal's width"
          value={share.value}
          {...SHARES}
          usual={0.5}
          step={0.05}
          valueAt={(x, width) => Math.round(200 * x / width) / 200}
          onMove={(value) => share.value = value}
        />
      )}
      {side && view(side, 1 - share.value)}
    </div>
  );
}
