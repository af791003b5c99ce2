import { executable } from "../../../lib/os/install/layout.ts";
import { CACHED_INSTALL } from "../../support/cached_install.ts";
import { Child } from "./child.ts";
import type { Scope } from "./scope.ts";

/** For traffic that is meant to meet no limit. */
export const UNLIMITED = ["--rate", "1000000", "--share", "1000000"];

interface RelayOptions {
  data?: string;
  port?: number;
  flags?: string[];
}

export interface RunningRelay extends Required<RelayOptions> {
  url: string;
  child: Child;
}

/** Runs the built pond-relay, in the scope's folder. */
export function spawnRelay(scope: Scope, args: string[]): Child {
  const child = new Child(executable(CACHED_INSTALL, "pond-relay"), { args, cwd: scope.folder });
  scope.defer(async () => void await child.stop("SIGKILL"));
  return child;
}

/** To start a relay again on the same port and data, give it a `freePort` and later pass it back. */
export async function startRelay(scope: Scope, options: RelayOptions = {}): Promise<RunningRelay> {
  const { data = scope.path("relay"), port = 0, flags = [] } = options;
  const child = spawnRelay(scope, ["--listen", `127.0.0.1:${port}`, "--data", data, ...flags]);
  const [, url, chosen] = await child.prints(/started on (\S+:(\d+))\n/);
  return { url, port: Number(chosen), data, flags, child };
}
