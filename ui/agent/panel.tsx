/** What an agent's tab shows. */
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { awaitsSetup, changing, isRunning, resume } from "../actions/agent_actions.ts";
import { Feed } from "../feed/feed.tsx";
import { call } from "../link/daemon.ts";
import type { Tab } from "../model/registry.ts";
import { openSheet } from "../model/sheets.ts";
import { cliOf, state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { Blob } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { partsIn } from "../parts/slot.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { useRequest } from "../parts/use_request.ts";
import { terminalSize } from "../terminal/pool.ts";
import { TerminalPane } from "../terminal/terminal_pane.tsx";
import { RunTab } from "./run_tab.tsx";

interface Props {
  agent: AgentState;
}

export function Panel({ agent, tab }: Props & { tab: Tab }): JSX.Element {
  const { key, terminal } = tab;
  if (!terminal || agent.status === "archived" || key === "run") {
    return <View key={agent.id} agent={agent} tab={tab} />;
  }
  return (
    <>
      <TerminalPane id={terminal.id} />
      {!terminal.running && <EndedBar key={terminal.id} agent={agent} tab={tab} />}
    </>
  );
}

function View({ agent, tab }: Props & { tab: Tab }): JSX.Element {
  const { key, terminal } = tab;
  if (tab.View) return <tab.View agent={agent} />;
  if (key === "activity") return <Feed agent={agent.id} />;
  if (agent.status === "archived") return <>{partsIn("archivedPanel", agent)}</>;
  if (key === "run") return <RunTab agent={agent} terminal={terminal} />;
  return key === "shell" ? <OpeningShell agent={agent} /> : <Resting agent={agent} />;
}

function openShell({ id }: AgentState): Promise<unknown> {
  return call("shell.open", { id, size: terminalSize() });
}

function OpeningShell({ agent }: Props): JSX.Element {
  const [tries, setTries] = useState(0);
  const { failure } = useRequest(() => openShell(agent), [tries]);
  if (!failure) return <Empty text="Opening a shell in the worktree…" />;
  return (
    <Empty title="The shell did not start" text={failure}>
      <button type="button" class="button" onClick={() => setTries(tries + 1)}>Try again</button>
    </Empty>
  );
}

/** An agent with no terminal: it is starting, or has not run since the daemon started. */
function Resting({ agent }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  usePageFocus(() => element.current?.querySelector<HTMLElement>(".primary")?.focus());
  const art = <Blob agent={agent} size={64} />;
  const sheet = state.value.sheets.find((sheet) => sheet.agent === agent.id);
  if (sheet && isRunning(agent)) {
    return (
      <Empty art={art} title="This agent waits for your answer" text={sheet.title}>
        <button type="button" class="button" onClick={() => openSheet(sheet.id)}>Review</button>
      </Empty>
    );
  }
  if (isRunning(agent)) return <Empty art={art} text={`Starting ${cliOf(agent).name}…`} />;
  return (
    <div class="panel" ref={element}>
      <Empty
        art={art}
        title={agent.status === "failed" ? "This agent has failed" : "This agent is stopped"}
        text={`${agent.reason ?? ""} Its worktree and conversation are kept.`}
      >
        <div class="buttons">
          <ResumeButton agent={agent} />
        </div>
      </Empty>
    </div>
  );
}

function EndedBar({ agent, tab }: Props & { tab: Tab }): JSX.Element {
  if (tab.EndedBar) return <tab.EndedBar agent={agent} />;
  if (tab.key === "setup" && (isRunning(agent) || !agent.setupIsDue)) {
    return (
      <div class="bar">
        <Icon name="check" />
        <p>The setup command has finished.</p>
      </div>
    );
  }
  if (tab.key === "claude" || tab.key === "setup") {
    const ended = tab.key === "setup"
      ? "Setup did not finish."
      : `${cliOf(agent).name} has stopped.`;
    return (
      <div class={agent.status === "failed" ? "bar failed" : "bar"}>
        <Icon name={agent.status === "failed" ? "alert" : "stop"} />
        <p>{agent.reason ?? ended}</p>
        <ResumeButton agent={agent} />
      </div>
    );
  }
  return (
    <div class="bar">
      <p>This terminal has ended.</p>
      {tab.key === "shell" && (
        <button
          type="button"
          class="button"
          onClick={() => attempt(openShell(agent))}
        >
          New shell
        </button>
      )}
    </div>
  );
}

function ResumeButton({ agent }: Props): JSX.Element {
  const busy = changing.value.includes(agent.id);
  const withSetup = awaitsSetup(agent);
  const label = !withSetup
    ? "Resume"
    : agent.status === "failed"
    ? "Retry setup"
    : "Resume with setup";
  return (
    <>
      {withSetup && (
        <button
          type="button"
          class="button"
          onClick={() => resume(agent, { setup: false })}
        >
          Start without setup
        </button>
      )}
      <button
        type="button"
        class="button primary"
        aria-disabled={busy}
        onClick={() => resume(agent)}
      >
        <Icon name="play" /> {busy ? "Resuming…" : label} <Chord of="r" />
      </button>
    </>
  );
}
