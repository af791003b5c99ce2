import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/ipc/protocol.ts";
import { visible } from "../../lib/text/visible.ts";
import { agentActions, changing, isRunning, resume, stop } from "../actions/agent_actions.ts";
import { Feed } from "../feed/feed.tsx";
import { call } from "../link/daemon.ts";
import { currentTab, overlay, type Tab } from "../model/navigation.ts";
import { projectName, state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { Blob } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { StatusWord } from "../parts/status_word.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { useRequest } from "../parts/use_request.ts";
import { openSheet } from "../sheets/queue.ts";
import { terminalSize } from "../terminal/pool.ts";
import { TerminalPane } from "../terminal/terminal_pane.tsx";
import { TabStrip } from "./tab_strip.tsx";

interface Props {
  agent: AgentState;
}

export function AgentPage({ agent }: Props): JSX.Element {
  const tab = currentTab(agent);
  const open = (kind: "rename" | "pull-request") => () => overlay.value = { kind, id: agent.id };
  const busy = changing.value.includes(agent.id);
  return (
    <>
      <header class="page-header agent-header">
        <Blob agent={agent} size={22} />
        <span class="agent-project clip muted">{visible(projectName(agent.repo))}</span>
        <Icon name="right" size={12} />
        <h1 class="clip" onDblClick={open("rename")}>{visible(agent.title)}</h1>
        <span class="pill" role="status">
          <StatusWord agent={agent} />
        </span>
        <span class="agent-reason clip muted">
          {isRunning(agent) && (agent.reason ?? visible(agent.progress ?? ""))}
        </span>
        <button
          type="button"
          class="button quiet"
          title="Pull request"
          onClick={open("pull-request")}
        >
          <Icon name="pull" /> <span class="wide-only">Pull request</span>
        </button>
        {isRunning(agent) && (
          <button
            type="button"
            class="button quiet"
            disabled={busy}
            onClick={() => stop(agent)}
          >
            <Icon name="stop" /> {busy ? "Stopping…" : "Stop"}
          </button>
        )}
        <IconButton
          icon="more"
          label="More actions"
          onClick={(event) => openMenu(event, agentActions(agent))}
        />
      </header>
      <TabStrip agent={agent} />
      <div class="panel" role="tabpanel" aria-label={tab.label}>
        <Panel agent={agent} tab={tab} />
      </div>
    </>
  );
}

function Panel({ agent, tab }: Props & { tab: Tab }): JSX.Element {
  const { key, terminal } = tab;
  if (key === "activity") return <Feed agent={agent.id} />;
  if (!terminal) {
    return key === "shell" ? <OpeningShell agent={agent} /> : <Resting agent={agent} />;
  }
  return (
    <>
      <TerminalPane key={terminal.id} id={terminal.id} />
      {!terminal.running && <EndedBar agent={agent} tab={tab} />}
    </>
  );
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
  usePageFocus(() => element.current?.querySelector("button")?.focus());
  const art = <Blob agent={agent} size={64} />;
  const sheet = state.value.sheets.find((sheet) => sheet.agent === agent.id);
  if (sheet && isRunning(agent)) {
    return (
      <Empty art={art} title="This agent waits for your answer" text={sheet.title}>
        <button type="button" class="button" onClick={() => openSheet(sheet.id)}>Review</button>
      </Empty>
    );
  }
  if (isRunning(agent)) return <Empty art={art} text="Starting Claude Code…" />;
  return (
    <div class="panel" ref={element}>
      <Empty
        art={art}
        title={agent.status === "failed" ? "This agent has failed" : "This agent is stopped"}
        text={`${agent.reason ?? ""} Its worktree and conversation are kept.`}
      >
        <ResumeButton agent={agent} />
      </Empty>
    </div>
  );
}

function EndedBar({ agent, tab }: Props & { tab: Tab }): JSX.Element {
  if (tab.key === "claude") {
    return (
      <div class={agent.status === "failed" ? "bar failed" : "bar"}>
        <Icon name={agent.status === "failed" ? "alert" : "stop"} />
        <p>{agent.reason ?? "Claude Code has stopped."}</p>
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
  return (
    <button
      type="button"
      class="button primary"
      aria-disabled={busy}
      onClick={() => resume(agent)}
    >
      <Icon name="play" /> {busy ? "Resuming…" : "Resume"} <Chord of="r" />
    </button>
  );
}
