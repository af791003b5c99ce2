import { fileURLToPath } from "node:url";
import { PERMISSIONS } from "../../../lib/install/permissions.ts";
import { Child } from "./child.ts";
import type { Scope } from "./scope.ts";

const ENTRY = fileURLToPath(new URL("../../../bins/pond-relay.ts", import.meta.url));

/** For traffic that is meant to meet no limit. */
export const UNLIMITED = ["--rate", "1000000", "--share", "1000000"];

export interface RelayOptions {
  data?: string;
  port?: number;
  flags?: string[];
}

export interface RunningRelay extends Required<RelayOptions> {
  url: string;
  child: Child;
}

/** The one way in which tests and the benchmark run pond-relay: with its row of permissions. */
export function spawnRelay(scope: Scope, args: string[]): Child {
  const child = new Child(Deno.execPath(), {
    args: ["run", "--quiet", "--no-prompt", ...PERMISSIONS["pond-relay"], ENTRY, ...args],
  });
  scope.defer(async () => void await child.stop("SIGKILL"));
  return child;
}

/** Pass an earlier relay as `options` to start it again on the same port and data. */
export async function startRelay(scope: Scope, options: RelayOptions = {}): Promise<RunningRelay> {
  const { data = scope.path("relay"), port = 0, flags = [] } = options;
  const child = spawnRelay(scope, ["--listen", `127.0.0.1:${port}`, "--data", data, ...flags]);
  const [, url, chosen] = await child.prints(/started on (\S+:(\d+))\n/);
  return { url, port: Number(chosen), data, flags, child };
}
