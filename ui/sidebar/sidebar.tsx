import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentState, Project } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { jumpOrSay } from "../actions/actions.ts";
import { agentActions } from "../actions/agent_actions.ts";
import { unseen } from "../model/attention.ts";
import { SIDEBAR, sidebarWidth } from "../model/layout.ts";
import { overlay, selected, showAgent, shownAgents, showTogether } from "../model/navigation.ts";
import { marksOf } from "../model/registry.ts";
import { groups, state, titleOf, waiting } from "../model/state.ts";
import { shortenHome } from "../model/words.ts";
import { openNewAgent } from "../new_agent/launches.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Divider } from "../parts/divider.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { MarkWords } from "../parts/mark_words.tsx";
import { openMenu } from "../parts/menu.tsx";
import { partsIn } from "../parts/slot.tsx";
import { statusDetail, StatusWord } from "../parts/status_word.tsx";
import { Age } from "../parts/time.tsx";
import { RequestCard } from "../sheets/request_card.tsx";
import { leadsTo, Place } from "./place.tsx";

export function Sidebar(): JSX.Element {
  const count = waiting.value.length;
  return (
    <nav
      class="sidebar"
      aria-label="Pond"
      style={{ width: `${sidebarWidth.value}px` }}
      onKeyDown={moveWithArrows}
    >
      <div class="sidebar-top">
        <button type="button" class="button" onClick={() => openNewAgent()}>
          <Icon name="plus" />
          <span class="spacer">New agent</span>
          <Chord of="n" />
        </button>
      </div>
      <div class="sidebar-places">
        <Place icon="keyboard" chord="k" onClick={() => overlay.value = { kind: "palette" }}>
          Commands
        </Place>
        <Place icon="pond" chord="o" {...leadsTo("overview")}>Pond</Place>
        <Place icon="bell" chord="j" urgent={count > 0} onClick={jumpOrSay}>
          Needs you {count > 0 && <span class="badge">{count}</span>}
          {count === 0 && unseen.value.length > 0 && (
            <span class="badge calm">{unseen.value.length}</span>
          )}
        </Place>
        <Place icon="activity" chord="l" {...leadsTo("activity")}>Activity</Place>
        {partsIn("sidebarTop")}
      </div>
      <div class="sidebar-projects">
        {groups.value.map((group) => <ProjectGroup key={group.project.repo} {...group} />)}
      </div>
      {partsIn("sidebarSections")}
      <div class="sidebar-places">
        <RequestCard />
        {partsIn("sidebarBottom")}
        <Place icon="sliders" chord="," {...leadsTo("settings")}>Settings</Place>
      </div>
      <Divider
        label="Sidebar's width"
        value={sidebarWidth.value}
        {...SIDEBAR}
        step={16}
        valueAt={(x) => Math.round(x)}
        onMove={(width) => sidebarWidth.value = width}
      />
    </nav>
  );
}

function moveWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...document.querySelectorAll<HTMLElement>(".sidebar :is(.place, .agent-row)")];
  rows[rows.findIndex((row) => row === event.target) + step]?.focus();
}

function ProjectGroup(
  { project, agents }: { project: Project; agents: AgentState[] },
): JSX.Element {
  const name = visible(project.name);
  return (
    <section>
      <header class="project-header">
        <h2 class="clip" title={visible(shortenHome(project.repo, state.value.userHome))}>
          {name}
        </h2>
        <IconButton
          icon="plus"
          label={`New agent in ${name}`}
          onClick={() => openNewAgent(project.repo)}
        />
      </header>
      {agents.map((agent) => <AgentRow key={agent.id} agent={agent} />)}
      {agents.length === 0 && (
        <p class="project-empty faint">
          {state.value.agents.some(({ repo }) => repo === project.repo)
            ? "All are archived"
            : "No agents yet"}
        </p>
      )}
    </section>
  );
}

function AgentRow({ agent }: { agent: AgentState }): JSX.Element {
  const row = useRef<HTMLButtonElement>(null);
  // Computed, so that a switch draws two rows again and not all of them.
  const current = useComputed(() => selected.value?.id === agent.id).value;
  const isShown = useComputed(() => shownAgents.value.some(({ id }) => id === agent.id)).value;
  const detail = statusDetail(agent);
  const marks = marksOf(agent);
  useLayoutEffect(() => {
    if (current) row.current!.scrollIntoView({ block: "nearest" });
  }, [current]);

  return (
    <button
      ref={row}
      type="button"
      class={isShown ? "agent-row shown" : "agent-row"}
      aria-current={current ? "page" : undefined}
      title={[titleOf(agent), detail, ...marks.map(({ label }) => label)].filter(Boolean)
        .join("\n")}
      onClick={({ shiftKey }) =>
        shiftKey && selected.value ? showTogether(agent.id) : showAgent(agent.id)}
      onContextMenu={(event) => openMenu(event, agentActions(agent))}
    >
      <Blob agent={agent} size={28} />
      <AgentTitle agent={agent} />
      <span class="agent-row-detail">
        <span class="spacer clip faint">
          <StatusWord agent={agent} />
          {detail && ` · ${detail}`}
        </span>
        {partsIn("rowDetail", agent)}
        <Age since={agent.statusSince} />
      </span>
      {marks.length > 0 && (
        <span class="mark-line">
          {marks.map((mark) => <MarkWords key={mark.kind} {...mark} />)}
        </span>
      )}
    </button>
  );
}
