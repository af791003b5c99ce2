/** The daemon's state, as signals. */
import { batch, computed, signal } from "@preact/signals";
import type {
  Agent,
  AgentState,
  CliNames,
  ProjectCommands,
  State,
} from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { twinNumbers } from "../../lib/core/agents/twins.ts";
import { call, greet, onEvent, sentence } from "../link/daemon.ts";
import { onHost, post } from "../link/host.ts";

const latest = signal<State | null>(null);

export const connected = computed(() => latest.value !== null);
export const connectionFailure = signal<string | null>(null);

/** Whether the daemon has gone without a word. */
export const isLost = signal(false);
/** The key of a notification that was clicked, until the page has gone to its subject. */
export const clicked = signal<string | null>(null);

/** Read it only once `connected` is true. */
export const state = computed(() => latest.value!);

export const isMac = computed(() => latest.value?.platform === "darwin");

/** Each project with its agents, in the sidebar's order. */
export const groups = computed(() =>
  state.value.projects.map((project) => ({
    project,
    agents: state.value.agents.filter((agent) =>
      agent.repo === project.repo && agent.status !== "archived"
    ),
  }))
);

export const agents = computed(() => groups.value.flatMap((group) => group.agents));

/** The most recently archived first. */
export const archived = computed(() =>
  state.value.agents
    .filter((agent) => agent.status === "archived")
    .sort((a, b) => b.statusSince.localeCompare(a.statusSince))
);

/** The agents that need the user, longest wait first. */
export const waiting = computed(() =>
  agents.value
    .filter((agent) => agent.status === "needs-you")
    .sort((a, b) => a.statusSince.localeCompare(b.statusSince))
);

export function findAgent(id: string | null): AgentState | undefined {
  return state.value.agents.find((agent) => agent.id === id);
}

/** The agent whose CLI runs in this terminal, if any does. */
export function agentOfTerminal(terminal: string): AgentState | undefined {
  return state.value.agents.find(({ terminals }) =>
    terminals.some(({ id, kind }) => id === terminal && kind === "claude")
  );
}

export function cliOf({ cli }: Agent): CliNames {
  return state.value.clis.find(({ id }) => id === cli) ?? state.value.clis[0];
}

/** By id, for agents that share a title. */
export const twins = computed(() => twinNumbers(state.value.agents));

/** Its title, ready to show, with a number if another agent has the same. */
export function titleOf({ id, title }: Pick<Agent, "id" | "title">): string {
  const number = twins.value.get(id);
  return number ? `${visible(title)} (${number})` : visible(title);
}

export function projectName(repo: string): string {
  return state.value.projects.find((project) => project.repo === repo)?.name ?? repo;
}

export function commandsOf({ repo }: Agent): Partial<ProjectCommands> {
  return state.value.projects.find((project) => project.repo === repo)?.commands ?? {};
}

/** `start` runs with the first state and before it is drawn, so that it can choose the page. */
export function connect(start: () => void): void {
  function take(next: State): void {
    const isFirst = latest.peek() === null;
    batch(() => {
      latest.value = next;
      if (isFirst) start();
    });
  }
  onEvent("state", (event) => take(event.state));
  onEvent("window.raise", () => post({ type: "raise" }));
  onEvent("notification.clicked", ({ key }) => clicked.value = key);
  onHost("notification-clicked", ({ key }) => clicked.value = key);
  onHost("lost", () => isLost.value = true);
  greet();
  call("state.watch", {}).then(
    // An event that came in the same delivery as the reply is newer than it.
    (first) => latest.peek() ?? take(first),
    (error) => connectionFailure.value = sentence(error),
  );
}
