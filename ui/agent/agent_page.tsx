import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { agentActions, changing, isRunning, stop } from "../actions/agent_actions.ts";
import { editorAction } from "../actions/worktree_actions.ts";
import { closePane, overlay, shownAgents } from "../model/navigation.ts";
import { projectName } from "../model/state.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { partsIn } from "../parts/slot.tsx";
import { statusDetail, StatusWord } from "../parts/status_word.tsx";
import { LooserModeBar } from "../settings/modes.tsx";
import { TabStrip } from "./tab_strip.tsx";
import { Views } from "./views.tsx";
import { WarningBar } from "./warning_bar.tsx";

/** One page serves every agent, since a switch is then quicker. Give a part that has state a key. */
export function AgentPage({ agent }: { agent: AgentState }): JSX.Element {
  const rename = () => overlay.value = { kind: "rename", id: agent.id };
  const busy = changing.value.includes(agent.id);
  const reason = isRunning(agent) && statusDetail(agent) || "";
  const ownStop = partsIn("headerStop", agent);
  // A button that was pressed for the last agent must not take the next Return for this one.
  useLayoutEffect(() => document.querySelector<HTMLElement>("main button:focus")?.blur(), [
    agent.id,
  ]);
  return (
    <>
      <header class="page-header agent-header" onMouseDown={keepKeyboard}>
        <Blob agent={agent} size={22} />
        <span class="agent-project clip muted">
          {visible([projectName(agent.repo), agent.subfolder].filter(Boolean).join("/"))}
        </span>
        <Icon name="right" size={12} />
        <h1 onDblClick={rename}>
          <AgentTitle agent={agent} />
        </h1>
        <span class="pill" role="status">
          <StatusWord agent={agent} />
        </span>
        {agent.status !== "archived" && partsIn("headerChips", agent)}
        <span class="agent-reason clip muted">
          <span title={reason}>{reason}</span>
        </span>
        {ownStop}
        {isRunning(agent) && ownStop.length === 0 && (
          <button
            type="button"
            class="button quiet stop"
            disabled={busy}
            onClick={() => stop(agent)}
          >
            <Icon name="stop" /> {busy ? "Stopping…" : "Stop"}
          </button>
        )}
        {agent.status !== "archived" && (
          <>
            <IconButton icon="code" label="Open in editor" onClick={editorAction(agent).run} />
            {partsIn("headerButtons", agent)}
          </>
        )}
        <IconButton
          icon="more"
          label="More actions"
          onClick={(event) => openMenu(event, agentActions(agent))}
        />
        {shownAgents.value.length > 1 && (
          <IconButton
            icon="close"
            label="Close pane"
            onClick={() => closePane(agent.id)}
          />
        )}
      </header>
      <LooserModeBar agent={agent} />
      <TabStrip agent={agent} />
      <Views agent={agent} />
      <WarningBar agent={agent} />
      {partsIn("underPanel", agent)}
    </>
  );
}

/** A click on the header's bare parts would take the keyboard from the terminal and give it to nothing. */
function keepKeyboard(event: MouseEvent): void {
  if (!(event.target as Element).closest("button, input")) event.preventDefault();
}
