import type { JSX } from "preact";
import type { AgentState, TerminalTab } from "../../lib/apps/daemon/api.ts";
import { PORTS_EACH } from "../../lib/base/limits.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { portAction, runAction } from "../actions/worktree_actions.ts";
import { show } from "../model/navigation.ts";
import { commandsOf } from "../model/state.ts";
import { Chord } from "../parts/chord.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { CommandField } from "../settings/command_field.tsx";
import { TerminalPane } from "../terminal/terminal_pane.tsx";

export function RunTab(
  { agent, terminal }: { agent: AgentState; terminal?: TerminalTab },
): JSX.Element {
  const { port, repo } = agent;
  const command = commandsOf(agent).run;
  const last = port + PORTS_EACH - 1;
  const ports = `It gets PORT=${port}, and ports ${port} to ${last} are this worktree's own.`;
  if (!command && !terminal) {
    return (
      <Empty
        title="Run the project in this worktree"
        text={`Set the command that starts it, once for all of the project's agents. ${ports}`}
      >
        <CommandField repo={repo} kind="run" saved={null} />
      </Empty>
    );
  }
  const [toggle, open] = [runAction(agent), portAction(agent)];
  return (
    <>
      <div class="toolbar">
        <button
          type="button"
          class={terminal?.running ? "button" : "button primary"}
          aria-label={toggle.label}
          onClick={toggle.run}
        >
          <Icon name={toggle.icon} /> {terminal?.running ? "Stop" : "Start"} <Chord of="g" />
        </button>
        <code class="clip muted">{visible(command ?? "")}</code>
        <IconButton
          icon="pencil"
          label="Change the command in Settings"
          onClick={() => show({ kind: "settings" })}
        />
        <span class="spacer" />
        <p role="status" class={terminal?.running ? "good" : "faint"}>
          {terminal?.running ? "Running" : "Not running"}
        </p>
        <button type="button" class="chip" title={open.label} onClick={open.run}>
          <code>localhost:{port}</code>
          <Icon name="external" size={14} />
        </button>
      </div>
      {terminal
        ? <TerminalPane id={terminal.id} />
        : <Empty text={`Press Start to run the command here. ${ports}`} />}
    </>
  );
}
