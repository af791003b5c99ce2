import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { agentActions } from "../actions/agent_actions.ts";
import { busy } from "../model/busy.ts";
import { showAgent } from "../model/navigation.ts";
import { marksOf } from "../model/registry.ts";
import { agents, archived, projectName } from "../model/state.ts";
import { fileSize } from "../model/words.ts";
import { openNewAgent } from "../new_agent/launches.ts";
import { Blob } from "../parts/blob.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { MarkWords } from "../parts/mark_words.tsx";
import { openMenu } from "../parts/menu.tsx";
import { StatusWord } from "../parts/status_word.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import type { Outcome } from "../parts/use_request.ts";
import { Section } from "../settings/controls.tsx";
import { archiveAction, deleteAction, restoreAction } from "./archive_actions.ts";
import { useDiskUse } from "./use_disk_use.ts";

/** Every worktree and archive, with the room that it takes. */
export function WorktreesPage(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const all = [...agents.value, ...archived.value];
  const sizeOf = useDiskUse(all);
  usePageFocus(() => field.current?.focus());

  const total = all.reduce((sum, agent) => sum + (sizeOf(agent)?.value ?? 0), 0);
  const section = (title: string, members: AgentState[], none: string) => {
    const found = members.filter(({ title, branch, repo }) =>
      `${title} ${branch} ${projectName(repo)}`.toLowerCase().includes(query.trim().toLowerCase())
    );
    return (
      <Section title={title}>
        {found.map((agent) => <Worktree key={agent.id} agent={agent} size={sizeOf(agent)} />)}
        {found.length === 0 && (
          <p class="setting faint">{members.length ? "None matches. Try fewer letters." : none}</p>
        )}
      </Section>
    );
  };

  return (
    <>
      <header class="page-header">
        <h1>Worktrees</h1>
        <p class="spacer faint">
          {all.length > 0 && (all.every(sizeOf) ? `${fileSize(total)} on disk` : "Measuring…")}
        </p>
        <input
          ref={field}
          class="field worktree-filter"
          aria-label="Filter worktrees"
          placeholder="Filter by title, branch or project"
          spellcheck={false}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </header>
      {all.length === 0
        ? (
          <Empty title="No worktrees yet" text="Each agent gets one. Start an agent to make it.">
            <button type="button" class="button" onClick={() => openNewAgent()}>New agent</button>
          </Empty>
        )
        : (
          <div class="page-body settings worktrees">
            {section("In use", agents.value, "None. Start an agent, or restore one from below.")}
            {section(
              "Archived",
              archived.value,
              "None. Archive an agent to put it away with all of its work kept.",
            )}
          </div>
        )}
    </>
  );
}

function Worktree({ agent, size }: { agent: AgentState; size?: Outcome<number> }): JSX.Element {
  const title = visible(agent.title);
  const word = busy.value[agent.id];
  const [mark] = marksOf(agent);
  const [verb, action] = agent.status === "archived"
    ? ["Restore", restoreAction(agent)]
    : ["Archive", archiveAction(agent)];
  return (
    <div
      class="setting worktree"
      onContextMenu={(event) => openMenu(event, agentActions(agent))}
    >
      <Blob agent={agent} size={28} />
      <button type="button" class="worktree-name" onClick={() => showAgent(agent.id)}>
        <b class="clip">{title}</b>
        <span class="clip faint">
          <StatusWord agent={agent} /> · {visible(projectName(agent.repo))} ·{" "}
          {visible(agent.branch)}
        </span>
      </button>
      {mark && <MarkWords {...mark} />}
      <output class="muted" title={size?.failure} aria-live="off">
        {size?.value === undefined ? size ? "Unknown" : "…" : fileSize(size.value)}
      </output>
      <button
        type="button"
        class="button"
        aria-label={`${verb} ${title}`}
        aria-disabled={word !== undefined}
        onClick={action.run}
      >
        {word ?? verb}
      </button>
      <IconButton icon="trash" label={`Delete ${title}`} onClick={deleteAction(agent).run} />
    </div>
  );
}
