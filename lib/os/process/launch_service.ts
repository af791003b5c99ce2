import type { Duplex } from "node:stream";
import type { Home } from "../home.ts";
import type { Install } from "../install/install.ts";
import type { Environment } from "../platform/system.ts";
import { refusal } from "../refusals.ts";
import { AGENT_MARK, serviceEnvironment } from "./environment.ts";
import { spawnWithSocket } from "./spawn_with_socket.ts";

/** Time for a service to clear up once its socket has closed. */
export const GRACE_MS = 5000;

export interface ServiceOptions {
  /** A command that runs it. */
  under?: string[];
  /** The agent that it serves alone, whose servers its ports then count as. */
  agent?: string;
}

/** Starts `pond service NAME`. The daemon has no IP network, so its services connect for it. */
export function launchService(
  { install, home }: { install: Pick<Install, "bin">; home: Home },
  name: string,
  login: Environment,
  { under = [], agent }: ServiceOptions = {},
): Duplex {
  const [program, ...args] = [...under, `${install.bin}/pond`, "service", name];
  const socket = spawnWithSocket(program, {
    args,
    env: { ...serviceEnvironment(login, home.root), ...(agent && { [AGENT_MARK]: agent }) },
    graceMs: GRACE_MS,
  });
  if (!socket) throw refusal("service-lost");
  return socket;
}
