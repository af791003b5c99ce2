import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/no_core_dump.ts";
import { runHelper } from "../helper/run_helper.ts";
import { systemClock } from "../lib/base/async/clock.ts";
import { installRoot } from "../lib/os/install/root.ts";
import { userPondHome } from "../lib/os/platform/user_database.ts";

// With no folder, it only says what starts it.
const folder = Deno.args.includes("--help") ? null : userPondHome();
Deno.exit(await runHelper({ folder, root: installRoot(import.meta), clock: systemClock }));
