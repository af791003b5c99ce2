import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { jumpOrSay } from "../actions/actions.ts";
import { agents, archived, waiting } from "../model/state.ts";
import { plural } from "../model/words.ts";
import { openNewAgent } from "../new_agent/launches.ts";
import { BlobShape } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Icon } from "../parts/icon.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { AgentCard } from "./agent_card.tsx";

/** Every agent at once, under the queue of those that need the user. */
export function Overview(): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  usePageFocus(() => body.current?.focus());
  const all = agents.value;
  if (all.length === 0) return <Welcome />;

  const working = all.filter((agent) => agent.status === "working").length;
  const stopped = all.filter((agent) => agent.status === "stopped");
  const rest = all.filter(({ status }) => status !== "needs-you" && status !== "stopped");
  return (
    <>
      <header class="page-header">
        <h1>Pond</h1>
        <p class="spacer faint">
          {plural(all.length, "agent")}
          {working > 0 && `, ${working} working`}
        </p>
        {waiting.value.length > 0 && (
          <button type="button" class="button" onClick={jumpOrSay}>
            <Icon name="bell" /> Answer next <Chord of="j" />
          </button>
        )}
      </header>
      <div class="page-body overview" ref={body} tabIndex={-1}>
        <Cards title="Needs you" agents={waiting.value} />
        <Cards title="Active" agents={rest} />
        <Cards title="Stopped" agents={stopped} />
      </div>
    </>
  );
}

function Cards({ title, agents }: { title: string; agents: AgentState[] }): JSX.Element | null {
  if (agents.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>
        {title} <span class="faint">{agents.length}</span>
      </h2>
      <div class="cards">{agents.map((agent) => <AgentCard key={agent.id} agent={agent} />)}</div>
    </section>
  );
}

function Welcome(): JSX.Element {
  const start = useRef<HTMLButtonElement>(null);
  usePageFocus(() => start.current?.focus());
  return (
    <div class="empty welcome">
      <div class="welcome-art">
        <BlobShape look={1} status="starting" size={46} />
        <BlobShape look={0} status="idle" size={76} />
        <BlobShape look={2} status="needs-you" size={52} />
      </div>
      <h1>Start your {archived.value.length > 0 ? "next" : "first"} agent</h1>
      <p class="muted">
        Each agent works on its own branch, in its own worktree. Start as many as you like: Pond
        tells you when one needs you, and they keep working when this window is closed.
      </p>
      <button type="button" class="button primary" ref={start} onClick={() => openNewAgent()}>
        <Icon name="plus" /> New agent <Chord of="n" />
      </button>
      <p class="welcome-shell faint">
        Or, in any repository: <code>pond new "fix the flaky test"</code>
      </p>
    </div>
  );
}
