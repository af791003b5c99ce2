/** pond-app with another page than its own. */
import { pathToFileURL } from "node:url";
import { runWindow } from "../../lib/apps/window/run_window.ts";

Deno.exit(await runWindow(pathToFileURL(Deno.args[0])));
