import * as z from "zod";
import { surroundingsOf } from "../../core/agents/surroundings.ts";
import {
  AGENT,
  anAgent,
  type CallsOf,
  command,
  none,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import { identify } from "../../core/callers/identify.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { DESCRIBE_CONTROLS } from "../../os/process/environment.ts";
import { ComputerHost } from "./host.ts";
import { launchHelper } from "./launch_helper.ts";
import type { Driver } from "./link.ts";
import { TRIAL_QUESTION } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { COMPUTER_USE } from "./settings.ts";

export const COMPUTER_NEEDS = [
  "agents",
  "changes",
  "env",
  "feed",
  "home",
  "install",
  "settings",
  "sheets",
  "tabs",
  "userFolder",
] as const;

type ComputerNeeds = Needs<typeof COMPUTER_NEEDS>;

export type ComputerCalls = CallsOf<ReturnType<typeof computerFeature>["commands"]>;

export function computerFeature(host: ComputerNeeds) {
  const { agents, changes, env, feed, home, install, settings, sheets } = host;
  const isOn = () => settings.get(COMPUTER_USE) === "on";
  const isElsewhere = host.userFolder() !== home.root;
  host.tabs.variables.add(() => isOn() ? DESCRIBE_CONTROLS : {});
  const computer = new ComputerHost({
    changes,
    isOn,
    launch: () =>
      isElsewhere
        ? Promise.reject(refusal("computer-other-folder"))
        : launchHelper({ bin: install.bin, home, env }),
    driverOf: (process) => driverOf(host, process),
    agent: (id) => agents.all.find((agent) => agent.id === id)?.view,
    ask: (question, asker) => sheets.ask(question, asker),
    note: (agent, kind, text) => feed.add(agent, kind, text),
  });

  const commands = {
    /** Resolves once pond-computer serves computer.sock. */
    "computer.start": command({
      wants: "use the computer",
      access: AGENT,
      args: none,
      run: async () => {
        await settings.ready;
        await computer.start();
      },
    }),
    /** `png` is base64, and null unless the agent is driving. */
    "computer.frame": owners("see an agent's screen", anAgent, ({ id }) => ({
      png: computer.frame(agents.get(id).id),
    })),
    /** Does to one driving agent what Esc does to all. */
    "computer.stop": owners(
      "stop an agent's computer use",
      anAgent,
      ({ id }) => computer.stop(agents.get(id).id),
    ),
    "settings.computerUse": owners(
      "turn computer use on or off",
      z.object({ enabled: z.boolean() }),
      ({ enabled }) => {
        if (enabled && isElsewhere) throw refusal("computer-other-folder");
        return settings.set(COMPUTER_USE, enabled ? "on" : undefined);
      },
    ),
    /** After a sheet, tests computer use on Pond's own window. Names the rules that did not hold. */
    "doctor.desktop": command({
      wants: "test computer use",
      access: OWNER_OR_SHELL,
      args: none,
      run: async (_, { asker }) => {
        await settings.ready;
        if (!isOn()) throw refusal("computer-off");
        await sheets.ask(TRIAL_QUESTION, asker);
        return { failed: await computer.tryDesktop() };
      },
    }),
  };
  return {
    commands,
    hooks: {
      beforeLaunch(_, plan) {
        if (isOn()) plan.servers["pond-computer"] = "computer-mcp";
      },
    },
    state: () => ({
      computerUse: isOn(),
      /** Why it cannot work, in sentences. */
      computerProblem: isElsewhere ? refusal("computer-other-folder").message : null,
    }),
    /** Set while it uses the computer. */
    agentState: (agent) => ({ driving: computer.driving(agent.id) }),
  } satisfies Feature;
}

function driverOf(
  host: ComputerNeeds,
  { pid, started }: { pid: number; started: number },
): Driver | null {
  const around = surroundingsOf(host);
  const process = around.process(pid);
  if (process?.started !== started) return null;
  const caller = identify({ uid: around.uid, process }, around);
  if (caller.kind !== "agent") return null;
  const agent = host.agents.get(caller.agent);
  const session = agent.live!.run.tab.about.id;
  return { agent: agent.id, session, look: host.agents.all.indexOf(agent) };
}
