import type { JSX } from "preact";
import { selected, showAgent, shownAgents } from "../model/navigation.ts";
import { titleOf } from "../model/state.ts";
import { AgentPage } from "./agent_page.tsx";
import { Pane } from "./pane.tsx";

/** The page of each agent in view. */
export function AgentPanes(): JSX.Element {
  const agents = shownAgents.value;
  return (
    <div class="panes" data-count={agents.length}>
      {agents.map((agent, i) => (
        <Pane
          key={i}
          agent={agent.id}
          isActive={agent.id === selected.value?.id}
          label={agents.length > 1 ? titleOf(agent) : undefined}
          activate={() => showAgent(agent.id)}
        >
          <AgentPage agent={agent} />
        </Pane>
      ))}
    </div>
  );
}
