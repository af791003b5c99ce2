import type { Duplex } from "node:stream";
import type { Home } from "../home.ts";
import type { Install } from "../install/install.ts";
import type { Environment } from "../platform/system.ts";
import { refusal } from "../refusals.ts";
import { serviceEnvironment } from "./environment.ts";
import { spawnWithSocket } from "./spawn_with_socket.ts";

/** Time for a service to clear up once its socket has closed. */
export const GRACE_MS = 5000;

/** Starts `pond service NAME`. The daemon has no IP network, so its services connect for it. */
export function launchService(
  { install, home }: { install: Install; home: Home },
  name: string,
  login: Environment,
): Duplex {
  const socket = spawnWithSocket(`${install.bin}/pond`, {
    args: ["service", name],
    env: serviceEnvironment(login, home.root),
    graceMs: GRACE_MS,
  });
  if (!socket) throw refusal("service-lost");
  return socket;
}
