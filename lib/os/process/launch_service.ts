import type { Duplex } from "node:stream";
import type { Parts } from "../../core/agents/parts.ts";
import type { Environment } from "../platform/system.ts";
import { serviceEnvironment } from "./environment.ts";
import { Refusal } from "../../core/refusals.ts";
import { spawnWithSocket } from "./spawn_with_socket.ts";

/** Time for a service to clear up once its socket has closed. */
export const GRACE_MS = 5000;

export type ServiceName = "friends" | "browser" | "updates";

/** Starts `pond service NAME`. The daemon has no IP network, so its services connect for it. */
export function launchService(
  { install, home }: Pick<Parts, "install" | "home">,
  name: ServiceName,
  login: Environment,
): Duplex {
  const socket = spawnWithSocket(`${install.bin}/pond`, {
    args: ["service", name],
    env: serviceEnvironment(login, home.root),
    graceMs: GRACE_MS,
  });
  if (!socket) throw new Refusal("service-lost");
  return socket;
}
