import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { Panel } from "../agent/panel.tsx";
import { show, showAgent, tabsOf } from "../model/navigation.ts";
import { projectName, titleOf } from "../model/state.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { StatusWord } from "../parts/status_word.tsx";

/** A card as the agent's live terminal. It stays until the user moves on, so no key goes astray. */
export function OpenCard({ agent }: { agent: AgentState }): JSX.Element {
  return (
    <section class={`open-card ${agent.status}`} aria-label={titleOf(agent)} data-agent={agent.id}>
      <header>
        <Blob agent={agent} size={22} />
        <h2>
          <AgentTitle agent={agent} />
        </h2>
        <span class="spacer clip faint">
          <StatusWord agent={agent} /> · {visible(projectName(agent.repo))}
        </span>
        <IconButton
          icon="external"
          label="Go to its page"
          onClick={() =>
            showAgent(agent.id, "claude")}
        />
        <IconButton
          icon="close"
          label="Close card"
          onClick={() =>
            show({ kind: "overview" })}
        />
      </header>
      <div class="panel">
        <Panel agent={agent} tab={tabsOf(agent)[0]} />
      </div>
    </section>
  );
}
