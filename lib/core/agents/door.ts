/** How whatever starts for a contained agent gets into its sandbox. */
import type { Environment } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import type { Agent } from "./agent.ts";
import type { Containment } from "./agent_cli.ts";
import { startsContained } from "./choices.ts";
import type { LifecycleHost } from "./host.ts";

export type DoorHost = Pick<LifecycleHost, "hooks" | "settings">;

interface Program {
  file: string;
  args: string[];
}

/** Null if the agent is not contained. Throws if it is, and its sandbox does not hold. */
export async function containmentOf(
  host: DoorHost,
  agent: Agent,
  env: Environment,
): Promise<Containment | null> {
  if (!(agent.startedContained ?? await startsContained(host, agent))) return null;
  const [containment] = await host.hooks.run("contain", agent, env);
  if (!containment) throw refusal("cannot-contain");
  return containment;
}

export function through(containment: Containment | null, { file, args }: Program): Program {
  return containment ? { file: containment.enter, args: ["", file, ...args] } : { file, args };
}
