import type { Listener } from "./listeners_api.ts";
import { darwinListeners } from "./listeners_darwin.ts";
import { linuxListeners } from "./listeners_linux.ts";

/** Who listens on a TCP port of this computer, or on any. It needs no network permission. */
export const listenersOn: (port?: number) => Listener[] = Deno.build.os === "darwin"
  ? darwinListeners()
  : linuxListeners();
