import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { type Hit, MAX_QUERY_LENGTH } from "../../lib/features/history/api.ts";
import { showAgent } from "../model/navigation.ts";
import { projectName } from "../model/state.ts";
import { Blob } from "../parts/blob.tsx";
import { Empty } from "../parts/empty.tsx";
import { isComposing } from "../parts/keystroke.ts";
import { StatusWord } from "../parts/status_word.tsx";
import { Age } from "../parts/time.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { sought } from "./conversation.tsx";
import { Marked, speakerOf } from "./excerpt.tsx";
import { progress, query, results, search, stopSearching } from "./search.ts";

const SHOWN_AT_ONCE = 50;

export function SearchPage(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  usePageFocus(() => {
    field.current?.focus();
    field.current?.select();
  });
  useEffect(() => {
    search(query.value);
    return stopSearching;
  }, []);

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    const stops = [field.current!, ...body.current!.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target as HTMLButtonElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === field.current) stops[1]?.click();
    else return;
    event.preventDefault();
  };

  const { isDone, failure, unreadable } = progress.value;
  const { length } = results.value;
  const hasWords = query.value.trim() !== "";
  const trouble = failure ??
    (unreadable > 0 && `The conversations of ${unreadable} of the agents could not be read.`);
  return (
    <div class="panel" onKeyDown={onKeyDown}>
      <header class="page-header">
        <h1>Search</h1>
        <input
          ref={field}
          class="field search-field"
          aria-label="Search all agents"
          placeholder="Words, a branch or a pull request's number"
          spellcheck={false}
          maxLength={MAX_QUERY_LENGTH}
          value={query.value}
          onInput={(event) => {
            search(event.currentTarget.value);
            setMost(SHOWN_AT_ONCE);
          }}
        />
        <p class="faint" role="status">
          {hasWords && (isDone ? `${length} ${length === 1 ? "agent" : "agents"}` : "Searching…")}
        </p>
      </header>
      <div ref={body} class={length > 0 ? "page-body search-results" : "panel"}>
        {hasWords && trouble && <p class="failure" role="alert">{trouble}</p>}
        {results.value.slice(0, most).map((result) => <Result key={result.agent.id} {...result} />)}
        {length > most && (
          <button
            type="button"
            class="button"
            onClick={() => setMost(most + SHOWN_AT_ONCE)}
          >
            Show more
          </button>
        )}
        {!hasWords && (
          <Empty text="Type to search every agent's prompts, answers, title, branch and pull request. Archived agents count too." />
        )}
        {hasWords && isDone && length === 0 && (
          <Empty
            title="Nothing matches"
            text="Try fewer words. All of them must be in one message."
          />
        )}
      </div>
    </div>
  );
}

function Result({ agent, hit }: { agent: AgentState; hit?: Hit }): JSX.Element {
  const { id, title, repo, branch, statusSince } = agent;
  const pullRequest = agent.pullRequest;
  const open = () => {
    sought.value = hit ? { id, text: query.value } : null;
    showAgent(id, hit && agent.status !== "archived" ? "conversation" : "claude");
  };
  const where = [projectName(repo), branch, pullRequest && `#${pullRequest.number}`];
  return (
    <button type="button" class="search-result" onClick={open}>
      <span class="search-title">
        <Blob agent={agent} size={20} />
        <b class="clip">{visible(title)}</b>
        <span class="spacer clip faint">{visible(where.filter(Boolean).join(" · "))}</span>
        <StatusWord agent={agent} />
        <Age since={statusSince} />
      </span>
      {hit?.excerpts.map((excerpt, i) => (
        <span key={i} class="search-excerpt muted">
          <b class="faint">{speakerOf(agent, excerpt)}</b> <Marked {...excerpt} />
        </span>
      ))}
      {hit && hit.count > hit.excerpts.length && (
        <span class="search-excerpt faint">and {hit.count - hit.excerpts.length} more</span>
      )}
    </button>
  );
}
