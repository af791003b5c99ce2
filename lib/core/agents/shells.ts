import { MAX_EXTRA_TERMINALS } from "../../base/limits.ts";
import { system } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import { type AgentLogin, type EnvironmentHost, loginOf } from "./from_checkout.ts";
import type { LifecycleHost } from "./host.ts";
import type { Tab } from "./tab.ts";

/** The owner's start-up files would set the variables that were left out again. */
const BARE_SHELL = { file: "/bin/bash", args: ["--noprofile", "--norc", "-i"] };

function shellIn(agent: Agent, { login, env }: AgentLogin) {
  agent.requireWorktree();
  return { agent, file: login.shell, args: system.shellArguments, env: env() };
}

/** The owner's shell in the agent's worktree. */
export async function spareShell(
  host: EnvironmentHost & Pick<LifecycleHost, "tabs">,
  agent: Agent,
  size?: Size,
): Promise<Tab> {
  const { tabs } = host;
  const login = await loginOf(host, agent);
  const [current] = tabs.of(agent.id, "shell");
  if (current?.terminal.running) return current;
  return tabs.open({ ...shellIn(agent, login), kind: "shell", title: "Shell", size });
}

/** A shell that the agent asked for. It ends when the agent does. */
export async function extraShell(
  host: EnvironmentHost & Pick<LifecycleHost, "tabs">,
  agent: Agent,
  title = "Terminal",
): Promise<Tab> {
  const { tabs } = host;
  const login = await loginOf(host, agent);
  if (!agent.live?.run.tab.terminal.running) throw refusal("not-running");
  if (tabs.of(agent.id, "extra").length >= MAX_EXTRA_TERMINALS) {
    throw refusal("too-many-terminals");
  }
  const bare = login.withheld.length > 0 ? BARE_SHELL : {};
  return tabs.open({ ...shellIn(agent, login), ...bare, kind: "extra", title });
}
