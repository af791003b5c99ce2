/** pond-computer with a test's Pond folder in place of the user's. */
import "../../../lib/os/platform/no_inspector.ts";
import { runHelper } from "../../../helper/run_helper.ts";
import { systemClock } from "../../../lib/base/async/clock.ts";

const [folder, root, linger] = Deno.args;
const LONG_MS = 100_000;

/** Only the wait after the last client is that long. */
const clock = {
  now: systemClock.now,
  after: (ms, call) => systemClock.after(linger && ms > LONG_MS ? Number(linger) : ms, call),
};

Deno.exit(await runHelper({ folder, root, clock }));
