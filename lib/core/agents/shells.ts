import { MAX_EXTRA_TERMINALS } from "../../base/limits.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { system } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import { through } from "./door.ts";
import { type AgentLogin, type EnvironmentHost, loginOf } from "./from_checkout.ts";
import type { LifecycleHost } from "./host.ts";
import type { Tab } from "./tab.ts";

/** The owner's start-up files would set the variables that were left out again. */
const BARE_SHELL = { file: "/bin/bash", args: ["--noprofile", "--norc", "-i"] };
const PROMPT_MS = 30_000;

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
  const { containment } = agent.live.plan;
  const bare = containment || login.withheld.length > 0 ? through(containment, BARE_SHELL) : {};
  const tab = tabs.open({ ...shellIn(agent, login), ...bare, kind: "extra", title });
  if (!containment) return tab;
  // The sandbox's programs come first. A bare shell's first output is its prompt.
  const { terminal } = tab;
  await tab.output.until(() => terminal.cursor.x > 0 || !terminal.running, { ms: PROMPT_MS });
  tab.shell = kernel.process(terminal.pid)?.foreground ?? terminal.pid;
  if (tab.shell !== terminal.pid) return tab;
  // The sandbox keeps a terminal of its own, so no guarded write could tell what runs there.
  await tabs.close(tab);
  throw refusal("contained-terminal");
}
