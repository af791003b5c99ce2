import { signal } from "@preact/signals";
import type { AgentState, CliNames } from "../../lib/apps/daemon/api.ts";
import { call, codeOf } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import type { Feature } from "../model/registry.ts";
import { state } from "../model/state.ts";
import { attempt, attemptUnasked, note } from "../model/toasts.ts";

/** The ids of the CLIs that were installed when the window opened. */
const installed = signal<string[]>([]);

async function ask({ id }: AgentState, cli: CliNames): Promise<void> {
  const { findings } = await call("opinion.ask", { id, cli: cli.id }).catch((error) =>
    codeOf(error) === "withdrawn" ? { findings: null } : Promise.reject(error)
  );
  if (findings === null) return;
  const count = findings === 1 ? "1 comment" : `${findings} comments`;
  note(findings ? `${cli.name} left ${count} in Changes.` : `${cli.name} found nothing to fix.`);
}

function actions(agent: AgentState): Action[] {
  if (agent.reviewer) {
    const run = () => attempt(call("opinion.stop", { id: agent.id }));
    return [{ id: "opinion-stop", label: "Stop the second opinion", icon: "stop", run }];
  }
  return state.value.clis.filter(({ id }) => installed.value.includes(id)).map((cli) => ({
    id: `opinion-${cli.id}`,
    label: `Second opinion from ${cli.name}`,
    icon: "message",
    run: () => attempt(ask(agent, cli)),
  }));
}

export const opinionFeature: Feature = {
  start: () =>
    attemptUnasked(
      call("clis.installed", {}).then((clis) => installed.value = clis.map(({ id }) => id)),
    ),
  actions: { menuStart: actions },
  marks: ({ reviewer }) =>
    reviewer
      ? [{ kind: "opinion", icon: "message", tone: "muted", label: `${reviewer} is reviewing` }]
      : [],
};
