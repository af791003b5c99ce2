import { MAX_EXTRA_TERMINALS } from "../../base/limits.ts";
import { system } from "../../os/platform/system.ts";
import type { Login } from "../../os/process/login_shell.ts";
import { refusal } from "../refusals.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";
import type { Tab } from "./tab.ts";

function shellIn(agent: Agent, { shell, env }: Login) {
  agent.requireWorktree();
  return { agent, file: shell, args: system.shellArguments, env };
}

/** The owner's shell in the agent's worktree. */
export async function spareShell(
  host: Pick<LifecycleHost, "tabs" | "loginShell">,
  agent: Agent,
  size?: Size,
): Promise<Tab> {
  const { tabs, loginShell } = host;
  const login = await loginShell.get();
  const [current] = tabs.of(agent.id, "shell");
  if (current?.terminal.running) return current;
  return tabs.open({ ...shellIn(agent, login), kind: "shell", title: "Shell", size });
}

/** A shell that the agent asked for. It ends when the agent does. */
export async function extraShell(
  host: Pick<LifecycleHost, "tabs" | "loginShell">,
  agent: Agent,
  title = "Terminal",
): Promise<Tab> {
  const { tabs, loginShell } = host;
  const login = await loginShell.get();
  if (!agent.live?.run.tab.terminal.running) throw refusal("not-running");
  if (tabs.of(agent.id, "extra").length >= MAX_EXTRA_TERMINALS) {
    throw refusal("too-many-terminals");
  }
  return tabs.open({ ...shellIn(agent, login), kind: "extra", title });
}
