/** What the queue and drops add to the page. They are core's, and use the registry as a feature does. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { overlay, selected, showAgent } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { shownSheet } from "../model/sheets.ts";
import { findAgent } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { formComposer, openNewAgent } from "../new_agent/launches.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { type Incoming, onDrop } from "../prompt/incoming.ts";
import { shownComposer } from "../prompt/prompt_field.tsx";
import { mentionsFor } from "../prompt/to_terminal.ts";
import { sessionOf } from "../terminal/pool.ts";
import { composerFor } from "../prompt/queue_drafts.ts";
import { QueueBar } from "./queue_bar.tsx";
import { openQueueDialog, QueueDialog } from "./queue_dialog.tsx";

/** Dropped files join the prompt in view, or else begin one. */
function takeDrop(files: Incoming[], target: Element | null): void {
  if (files.length === 0) return note("Only files can be dropped here. Paste anything else.");
  if (shownComposer.value && !shownSheet.value) return void shownComposer.value.attach(files);
  if (overlay.value || shownSheet.value) return note("Close the dialog first, then drop again.");
  const pane = target?.closest<HTMLElement>("[data-agent]")?.dataset.agent;
  const agent = pane ? findAgent(pane) : selected.value;
  if (agent && agent.status !== "archived") return giveTo(agent, files);
  openNewAgent();
  formComposer.attach(files);
}

function giveTo(agent: AgentState, files: Incoming[]): void {
  const terminal = agent.terminals.findLast(({ kind }) => kind === "claude");
  // A dialog in its terminal would swallow the paste.
  const hasInput = terminal?.running && agent.status !== "needs-you";
  const session = hasInput && sessionOf(terminal.id);
  if (session && session.isShown) {
    if (selected.value) showAgent(agent.id, "claude");
    session.paste(mentionsFor(agent, files));
    return session.xterm.focus();
  }
  openQueueDialog(agent.id);
  composerFor(agent.id).attach(files);
}

export const prompting: Feature = {
  start: () => onDrop(takeDrop),
  agentDialogs: { queue: QueueDialog },
  actions: {
    menuStart: ({ id }) => [{
      id: "queue",
      label: "Queue a prompt…",
      icon: "queue",
      chord: "y",
      run: () => openQueueDialog(id),
    }],
  },
  parts: {
    headerButtons: ({ id }) => (
      <IconButton
        icon="queue"
        label="Queue a prompt"
        onClick={() => openQueueDialog(id)}
      />
    ),
    underPanel: (agent) => agent.queue.length > 0 && <QueueBar key={agent.id} agent={agent} />,
  },
  marks({ queue }) {
    const held = queue.filter(({ isHeld }) => isHeld).length;
    return held > 0
      ? [{ kind: "held", icon: "queue", tone: "attention", label: `${held} held` }]
      : [];
  },
};
