import "../lib/platform/no_inspector.ts";
import "../lib/platform/no_core_dump.ts";
import { runHelper } from "../helper/run_helper.ts";
import { systemClock } from "../lib/async/clock.ts";
import { installRoot } from "../lib/install/root.ts";
import { userPondHome } from "../lib/platform/user_database.ts";

// With no folder, it only says what starts it.
const folder = Deno.args.includes("--help") ? null : userPondHome();
Deno.exit(await runHelper({ folder, root: installRoot(import.meta), clock: systemClock }));
