/** pond-ptyd with the test as its window: each "launch" takes the next inherited socket. */
import "../../lib/os/platform/no_inspector.ts";
import { Socket } from "node:net";
import { systemClock } from "../../lib/base/async/clock.ts";
import { runDaemon } from "../../lib/apps/daemon/run_daemon.ts";
import { findHome } from "../../lib/os/home.ts";
import { closeOnExec } from "../../lib/os/platform/descriptors.ts";

const [root, count] = Deno.args;
const env = Deno.env.toObject();
const descriptors = Array.from({ length: Number(count) + 1 }, (_, index) => 3 + index);
descriptors.forEach((fd) => closeOnExec(fd));
const notifier = descriptors.pop();

await runDaemon({
  root,
  env,
  clock: systemClock,
  // That of the stage's pond-computer.
  userFolder: () => Deno.env.get("TEST_USER_FOLDER") ?? Deno.realPathSync(findHome(env).root),
  launchWindow: () => new Socket({ fd: descriptors.shift(), readable: true, writable: true }),
  launchNotifier: () => new Socket({ fd: notifier, readable: true, writable: true }),
}, []);
