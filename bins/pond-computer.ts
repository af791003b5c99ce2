import "../lib/platform/no_inspector.ts";
import "../lib/platform/no_core_dump.ts";
import { runHelper } from "../helper/run_helper.ts";
import { systemClock } from "../lib/async/clock.ts";
import { installRoot } from "../lib/install/root.ts";
import { userPondHome } from "../lib/platform/user_database.ts";

Deno.exit(
  await runHelper({ folder: userPondHome(), root: installRoot(import.meta), clock: systemClock }),
);
