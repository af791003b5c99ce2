/** Runs the owner's sealed setup and run commands, each in a terminal of its own. */
import type { Environment } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import type { Containment } from "./agent_cli.ts";
import { containmentOf, type DoorHost, through } from "./door.ts";
import { type EnvironmentHost, loginOf } from "./from_checkout.ts";
import type { LifecycleHost } from "./host.ts";
import type { Tab } from "./tab.ts";

const TITLES = { setup: "Setup", run: "Run" };

export function openCommand(
  { tabs }: Pick<LifecycleHost, "tabs">,
  agent: Agent,
  { command, containment, ...rest }: {
    kind: "setup" | "run";
    command: string;
    containment: Containment | null;
    env: Environment;
    size?: Size;
  },
): Tab {
  return tabs.open({
    ...rest,
    agent,
    title: TITLES[rest.kind],
    ...through(containment, { file: "/bin/bash", args: ["-c", command] }),
  });
}

export async function startRun(
  host: EnvironmentHost & DoorHost & Pick<LifecycleHost, "tabs">,
  agent: Agent,
  size?: Size,
): Promise<void> {
  const { settings, tabs } = host;
  const [{ env }] = await Promise.all([
    loginOf(host, agent),
    host.projects.worktreeOf(agent),
  ]);
  const command = settings.commands(agent.record.repo).run;
  if (!command) throw refusal("no-run-command");
  const [last] = tabs.of(agent.id, "run");
  if (last?.terminal.running) return;
  // A server that the last run left in the background would still hold the port.
  if (last) await tabs.end(last);
  agent.requireWorktree();
  const containment = await containmentOf(host, agent, env());
  agent.requireWorktree();
  if (tabs.of(agent.id, "run")[0] === last) {
    openCommand(host, agent, { kind: "run", command, containment, env: env(), size });
  }
}

export async function stopRun({ tabs }: Pick<LifecycleHost, "tabs">, agent: Agent): Promise<void> {
  for (const tab of tabs.of(agent.id, "run")) {
    await tabs.end(tab);
    await tab.terminal.exited;
  }
}
