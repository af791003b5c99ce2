/** The terminal that shows a commit's or a push's hooks, and stays when one fails. */
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Tab } from "../model/registry.ts";
import { Icon } from "../parts/icon.tsx";
import { shipSteps } from "./ship_actions.ts";

export function gitTabs({ terminals, gitFailure }: AgentState): Tab[] {
  return terminals.filter(({ kind }) => kind === "git").map((terminal) => ({
    key: "git",
    label: terminal.title,
    icon: "commit",
    rank: 85,
    terminal,
    EndedBar: FailureBar,
    sign: gitFailure ? "failed" : terminal.running && "on",
    isUrgent: gitFailure !== null,
  }));
}

function FailureBar({ agent }: { agent: AgentState }): JSX.Element | null {
  if (!agent.gitFailure) return null;
  const { run, label } = shipSteps(agent).output;
  return (
    <div class="bar failed">
      <Icon name="alert" />
      <p role="alert">{agent.gitFailure.sentence}</p>
      <button type="button" class="button primary" onClick={run}>
        <Icon name="send" /> {label}
      </button>
    </div>
  );
}
