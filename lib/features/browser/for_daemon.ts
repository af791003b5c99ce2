/** Gives `Browsers` the daemon's agents, settings and sheets. */
import { MAX_ANCESTORS } from "../../core/callers/identify.ts";
import { PORTS_EACH } from "../../base/limits.ts";
import type { Live } from "../../core/agents/agent.ts";
import type { Needs } from "../../core/feature.ts";
import { findChrome } from "../../os/platform/chrome.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { Browsers } from "./browsers.ts";
import { refusal } from "./refusals.ts";
import { originsOf, setOrigins } from "./settings.ts";

export const BROWSER_NEEDS = [
  "agents",
  "changes",
  "clock",
  "feed",
  "hooks",
  "launchService",
  "loginShell",
  "settings",
  "sheets",
  "tabs",
] as const;

export type BrowserNeeds = Needs<typeof BROWSER_NEEDS>;

export function browsersFor(host: BrowserNeeds): Browsers {
  const { clock, changes, agents, settings, sheets, feed, loginShell } = host;
  const followed = new WeakSet<Live>();
  const browsers: Browsers = new Browsers({
    clock,
    launch: () => host.launchService("browser", loginShell.starter),
    chrome: () => findChrome(loginShell.starter.HOME),
    home: loginShell.starter.HOME,
    agent(id) {
      const { live, record: { title, repo, port }, worktree } = agents.get(id);
      if (!live) throw refusal("not-running");
      if (!followed.has(live)) live.ended.then(() => browsers.agentStopped(id));
      followed.add(live);
      return { id, title, repo, worktree, ports: { first: port, count: PORTS_EACH } };
    },
    agentOf: (pid) => ownerOf(host, pid),
    sealedOrigins: (repo) => originsOf(settings, repo),
    setSealedOrigins: (repo, origins) => setOrigins(settings, repo, origins),
    ask: (question, asker) => sheets.ask(question, asker),
    note: (agent, kind, text) => feed.add(agent, kind, text),
    changed: () => changes.notify(),
  });
  return browsers;
}

/** A server that has left its terminal is known by its mark. A forged one gives away only itself. */
function ownerOf({ tabs, agents }: BrowserNeeds, pid: number): string | null {
  let process = kernel.process(pid);
  for (let depth = 0; process && process.pid > 1 && depth < MAX_ANCESTORS; depth++) {
    const tab = tabs.ledBy(process);
    if (tab) return tab.about.agent;
    process = kernel.process(process.parent);
  }
  const environment = kernel.environmentOf(pid);
  return agents.all.find(({ id }) => environment.includes(`${AGENT_MARK}=${id}`))?.id ?? null;
}
