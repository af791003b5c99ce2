import "../lib/os/platform/no_inspector.ts";
import { systemClock } from "../lib/base/async/clock.ts";
import { launchWindow } from "../lib/apps/daemon/launch_window.ts";
import { runDaemon } from "../lib/apps/daemon/run_daemon.ts";
import { installRoot } from "../lib/os/install/root.ts";
import { closeInherited } from "../lib/os/platform/descriptors.ts";

closeInherited();
await runDaemon(
  { root: installRoot(import.meta), env: Deno.env.toObject(), clock: systemClock, launchWindow },
  Deno.args,
);
