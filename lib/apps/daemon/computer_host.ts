import { ComputerHost } from "../../features/computer/host.ts";
import { launchHelper } from "../../features/computer/launch_helper.ts";
import { identify } from "../../core/callers/identify.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Daemon } from "./context.ts";
import { surroundings } from "./server.ts";

/** `daemon` is a function because the host is one of the daemon's own parts. */
export function computerHost(
  daemon: () => Daemon,
  { changes, env }: { changes: Daemon["changes"]; env: Environment },
): ComputerHost {
  return new ComputerHost({
    changes,
    isOn: () => daemon().settings.computerUse,
    launch: () => launchHelper({ bin: daemon().install.bin, home: daemon().home, env }),
    driverOf({ pid, started }) {
      const around = surroundings(daemon());
      const process = around.process(pid);
      if (process?.started !== started) return null;
      const caller = identify({ uid: around.uid, process }, around);
      if (caller.kind !== "agent") return null;
      const { agents } = daemon();
      const agent = agents.get(caller.agent);
      const session = agent.live!.run.tab.about.id;
      return { agent: agent.id, session, look: agents.all.indexOf(agent) };
    },
    agent: (id) => daemon().agents.all.find((agent) => agent.id === id)?.view,
    ask: (question, asker) => daemon().sheets.ask(question, asker),
    note: (agent, kind, text) => daemon().feed.add(agent, kind, text),
  });
}
