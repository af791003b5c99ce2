import "../lib/platform/no_inspector.ts";
import { systemClock } from "../lib/async/clock.ts";
import { launchWindow } from "../lib/daemon/launch_window.ts";
import { runDaemon } from "../lib/daemon/run_daemon.ts";
import { installRoot } from "../lib/install/root.ts";
import { closeInherited } from "../lib/platform/descriptors.ts";

closeInherited();
await runDaemon(
  { root: installRoot(import.meta), env: Deno.env.toObject(), clock: systemClock, launchWindow },
  Deno.args,
);
