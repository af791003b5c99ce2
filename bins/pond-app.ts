import "../lib/platform/no_inspector.ts";
import "../lib/platform/no_core_dump.ts";
import { runWindow } from "../lib/window/run_window.ts";

Deno.exit(await runWindow(new URL("./page.html", import.meta.url)));
