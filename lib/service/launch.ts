import type { Duplex } from "node:stream";
import type { Parts } from "../agents/parts.ts";
import { serviceEnvironment } from "../process/environment.ts";
import { Refusal } from "../refusals.ts";
import { spawnWithSocket } from "./inherited_socket.ts";

/** Starts `pond service NAME`. The daemon has no IP network, so its services connect for it. */
export async function launchService(
  { install, loginShell, home }: Pick<Parts, "install" | "loginShell" | "home">,
  name: "friends" | "browser",
): Promise<Duplex> {
  const child = spawnWithSocket(`${install.bin}/pond`, {
    args: ["service", name],
    env: serviceEnvironment((await loginShell.get()).env, home.root),
    signal: "SIGTERM",
  });
  if (!child) throw new Refusal("service-lost");
  return child.socket;
}
