import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { resumeAllActions } from "../actions/actions.ts";
import { unseen } from "../model/attention.ts";
import { answering, show } from "../model/navigation.ts";
import { agents, archived, waiting } from "../model/state.ts";
import { plural } from "../model/words.ts";
import { openNewAgent } from "../new_agent/launches.ts";
import { BlobShape } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Icon } from "../parts/icon.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { AgentCard } from "./agent_card.tsx";
import { GAP, gridFor } from "./grid.ts";
import { OpenCard } from "./open_card.tsx";

/** Every agent at once, after the queue of those that need the user. */
export function Overview(): JSX.Element {
  const all = agents.value;
  if (all.length === 0) return <Welcome />;

  const working = all.filter((agent) => agent.status === "working").length;
  const open = answering.value;
  const answerNext = () => {
    const queue = waiting.value;
    show({ kind: "overview", id: queue[(queue.indexOf(open!) + 1) % queue.length].id });
  };
  return (
    <>
      <header class="page-header">
        <h1>Pond</h1>
        <p class="spacer faint clip">
          {plural(all.length, "agent")}
          {working > 0 && `, ${working} working`}
        </p>
        {resumeAllActions().map(({ id, label, icon, run }) => (
          <button key={id} type="button" class="button" onClick={run}>
            <Icon name={icon} /> {label}
          </button>
        ))}
        {waiting.value.some((agent) => agent !== open) && (
          <button type="button" class="button" onClick={answerNext}>
            <Icon name="bell" /> Answer next {open && <Chord of="j" />}
          </button>
        )}
      </header>
      {open && <OpenCard agent={open} />}
      {all.some((agent) => agent !== open) && (
        <Cards agents={all.filter((agent) => agent !== open)} />
      )}
    </>
  );
}

function Cards({ agents }: { agents: AgentState[] }): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  usePageFocus(() => answering.value || body.current?.focus());
  useLayoutEffect(() => {
    // With its scrollbar, which would otherwise come and go as the cards change size.
    const measure = () =>
      setRoom({
        width: body.current!.offsetWidth - 2 * GAP,
        height: body.current!.offsetHeight - 2 * GAP,
      });
    const observer = new ResizeObserver(measure);
    observer.observe(body.current!, { box: "border-box" });
    measure();
    return () => observer.disconnect();
  }, []);

  const { columns, cardHeight } = gridFor(agents.length, room);
  const hasNews = ({ id, status }: AgentState) =>
    status === "failed" || (status === "idle" && unseen.value.includes(id));
  const rest = agents.filter((agent) => agent.status !== "needs-you" && !hasNews(agent));
  const groups = {
    "Needs you": waiting.value.filter((agent) => agents.includes(agent)),
    "Finished or failed": agents.filter(hasNews),
    "Active": rest.filter(({ status }) => status !== "stopped"),
    "Stopped": rest.filter(({ status }) => status === "stopped"),
  };
  const style = {
    grid: `auto-flow ${cardHeight}px / repeat(${columns}, minmax(0, 1fr))`,
    gap: `${GAP}px`,
    padding: `${GAP}px`,
  };
  return (
    <div class="page-body cards" ref={body} tabIndex={-1} style={style}>
      {Object.entries(groups).map(([title, members]) =>
        members.length > 0 && (
          <section key={title} aria-label={title}>
            {members.map((agent) => <AgentCard key={agent.id} agent={agent} height={cardHeight} />)}
          </section>
        )
      )}
    </div>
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
