import { ComputerHost } from "../../computer/host.ts";
import { launchHelper } from "../../computer/launch_helper.ts";
import { identify, type Surroundings } from "../../ipc/callers.ts";
import type { Environment } from "../../platform/system.ts";
import type { Daemon, Handler } from "../context.ts";

/** `daemon` is a function because the host is one of the daemon's own parts. */
export function computerHost(
  daemon: () => Daemon,
  { changes, env, around }: {
    changes: Daemon["changes"];
    env: Environment;
    around(daemon: Daemon): Surroundings;
  },
): ComputerHost {
  return new ComputerHost({
    changes,
    isOn: () => daemon().settings.computerUse,
    launch: () => launchHelper({ bin: daemon().install.bin, home: daemon().home, env }),
    driverOf({ pid, started }) {
      const surroundings = around(daemon());
      const process = surroundings.process(pid);
      if (process?.started !== started) return null;
      const caller = identify({ uid: surroundings.uid, process }, surroundings);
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

export const start: Handler<"computer.start"> = async ({ daemon }) => {
  await daemon.settings.ready;
  await daemon.computer.start();
};

export const frame: Handler<"computer.frame"> = ({ daemon }, { id }) => ({
  png: daemon.computer.frame(daemon.agents.get(id).id),
});

export const stop: Handler<"computer.stop"> = ({ daemon }, { id }) =>
  daemon.computer.stop(daemon.agents.get(id).id);

export const setEnabled: Handler<"settings.computerUse"> = ({ daemon }, { enabled }) =>
  daemon.settings.setComputerUse(enabled);
