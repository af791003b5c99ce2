import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/more_files.ts";
import "../lib/os/platform/thrifty_malloc_linux.ts";
import { systemClock } from "../lib/base/async/clock.ts";
import { launchNotifier, launchWindow } from "../lib/apps/daemon/launch_window.ts";
import { runDaemon } from "../lib/apps/daemon/run_daemon.ts";
import { runTrial } from "../lib/apps/doctor/trials/run_trial.ts";
import { installRoot } from "../lib/os/install/root.ts";
import { closeInherited } from "../lib/os/platform/descriptors.ts";

closeInherited();
const root = installRoot(import.meta);
if (Deno.args[0] === "--trial") await runTrial(Deno.args[1], root);
await runDaemon(
  { root, env: Deno.env.toObject(), clock: systemClock, launchWindow, launchNotifier },
  Deno.args,
);
