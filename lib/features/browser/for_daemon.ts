/** Gives `Browsers` the daemon's agents, settings and sheets. */
import type { Live } from "../../core/agents/agent.ts";
import type { Parts } from "../../core/agents/parts.ts";
import { PORTS_EACH } from "../../base/limits.ts";
import { findChrome } from "../../os/platform/chrome.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { Refusal } from "../../core/refusals.ts";
import { launchService } from "../../os/process/launch_service.ts";
import { Browsers } from "./browsers.ts";

const MAX_ANCESTORS = 1000;

export function browsersFor(parts: Parts): Browsers {
  const { clock, changes, agents, settings, sheets, feed, loginShell } = parts;
  const followed = new WeakSet<Live>();
  const browsers: Browsers = new Browsers({
    clock,
    launch: () => launchService(parts, "browser", loginShell.starter),
    chrome: () => findChrome(loginShell.starter.HOME),
    agent(id) {
      const { live, record: { title, repo, port }, worktree } = agents.get(id);
      if (!live) throw new Refusal("not-running");
      if (!followed.has(live)) live.ended.then(() => browsers.agentStopped(id));
      followed.add(live);
      return { id, title, repo, worktree, ports: { first: port, count: PORTS_EACH } };
    },
    agentOf: (pid) => ownerOf(parts, pid),
    sealedOrigins: (repo) => settings.origins(repo),
    setSealedOrigins: (repo, origins) => settings.setOrigins(repo, origins),
    ask: (question, asker) => sheets.ask(question, asker),
    note: (agent, kind, text) => feed.add(agent, kind, text),
    changed: () => changes.notify(),
  });
  return browsers;
}

/** A server that has left its terminal is known by its mark. A forged one gives away only itself. */
function ownerOf({ tabs, agents }: Parts, pid: number): string | null {
  let process = kernel.process(pid);
  for (let depth = 0; process && process.pid > 1 && depth < MAX_ANCESTORS; depth++) {
    const tab = tabs.ledBy(process);
    if (tab) return tab.about.agent;
    process = kernel.process(process.parent);
  }
  const environment = kernel.environmentOf(pid);
  return agents.all.find(({ id }) => environment.includes(`${AGENT_MARK}=${id}`))?.id ?? null;
}
