import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import { currentActions } from "../actions/actions.ts";
import { closeOverlay, showAgent, shownAgents, showTogether } from "../model/navigation.ts";
import { agents, archived, projectName, titleOf } from "../model/state.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { Shortcut } from "../parts/chord.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { StatusWord, statusWord } from "../parts/status_word.tsx";
import { score } from "./match.ts";

interface Row {
  id: string;
  /** What a query is matched against. */
  text: string;
  content: JSX.Element;
  run(): unknown;
}

/** With `picksPane` it lists only agents, and opens one beside those in view. */
export function Palette({ picksPane = false }: { picksPane?: boolean }): JSX.Element {
  const prompt = picksPane ? "Search for an agent to open beside" : "Search agents and commands";
  const query = useSignal("");
  // By id, so that a row which moves as agents change is still the one that Return runs.
  const pickedId = useSignal<string | null>(null);
  const current = () => {
    const rows = matching(query.value, picksPane);
    return { rows, at: Math.max(0, rows.findIndex((row) => row.id === pickedId.value)) };
  };
  const { rows, at } = current();

  useLayoutEffect(() => {
    document.getElementById(`palette-${at}`)?.scrollIntoView({ block: "nearest" });
  }, [at, query.value]);

  const run = (row?: Row) => {
    if (!row) return;
    closeOverlay();
    // The page can take the keyboard only after the dialog has gone.
    queueMicrotask(row.run);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { rows, at } = current();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) pickedId.value = rows.at((at + step) % rows.length)?.id ?? null;
    else if (event.key === "Enter") run(rows[at]);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog label="Command palette" class="palette" onClose={closeOverlay} onKeyDown={onKeyDown}>
      <div class="palette-query">
        <Icon name="search" />
        <input
          type="text"
          role="combobox"
          aria-label={prompt}
          aria-expanded={rows.length > 0}
          aria-controls="palette-list"
          aria-activedescendant={rows.length > 0 ? `palette-${at}` : undefined}
          placeholder={prompt}
          spellcheck={false}
          data-autofocus
          onInput={(event) => {
            query.value = event.currentTarget.value;
            pickedId.value = null;
          }}
        />
      </div>
      <ul id="palette-list" role="listbox" aria-label="Results" hidden={rows.length === 0}>
        {rows.map((row, i) => (
          <li
            key={row.id}
            id={`palette-${i}`}
            class="option"
            role="option"
            aria-selected={i === at}
            onPointerMove={(event) => {
              if (event.movementX || event.movementY) pickedId.value = row.id;
            }}
            onClick={() =>
              run(row)}
          >
            {row.content}
          </li>
        ))}
      </ul>
      {rows.length === 0 && (
        <p class="palette-empty muted">Nothing matches. Try an agent's title, branch or status.</p>
      )}
    </Dialog>
  );
}

function matching(query: string, picksPane: boolean): Row[] {
  // Archived agents, and those in view, show only when they are searched for.
  const others = agents.value.filter((agent) => !shownAgents.value.includes(agent));
  const listed = query.trim() && !picksPane
    ? new Set([...others, ...agents.value, ...archived.value])
    : others;
  const agentRows = [...listed].map((agent): Row => ({
    id: agent.id,
    text: [titleOf(agent), projectName(agent.repo), agent.branch, statusWord(agent)].join(
      " ",
    ),
    run: () => picksPane ? showTogether(agent.id) : showAgent(agent.id),
    content: (
      <>
        <Blob agent={agent} size={16} />
        <AgentTitle agent={agent} />
        <span class="spacer clip faint">{visible(projectName(agent.repo))}</span>
        <StatusWord agent={agent} />
      </>
    ),
  }));
  const actionRows = currentActions().filter(({ id }) => id !== "palette").map((action): Row => ({
    id: action.id,
    text: action.label,
    run: action.run,
    content: (
      <>
        <Icon name={action.icon} />
        <span class="spacer clip">{action.label}</span>
        <Shortcut action={action} />
      </>
    ),
  }));
  return [...agentRows, ...picksPane ? [] : actionRows]
    .map((row) => ({ row, score: score(query, row.text) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ row }) => row);
}
