import { kernel } from "../../os/platform/kernel.ts";
import type { Surroundings } from "../callers/identify.ts";
import type { Agents } from "./agents.ts";
import type { Tabs } from "./tabs.ts";

/** What `identify` needs to tell which agent a process is inside. */
export function surroundingsOf({ agents, tabs }: { agents: Agents; tabs: Tabs }): Surroundings {
  return {
    uid: Deno.uid()!,
    daemonPid: Deno.pid,
    process: kernel.process,
    terminalOwner(process) {
      const id = tabs.ledBy(process)?.about.agent;
      return id && (agents.get(id).live?.run.tab.terminal.running ? id : null);
    },
  };
}
