import "../lib/platform/no_inspector.ts";
import { runWindow } from "../lib/window/run_window.ts";

Deno.exit(await runWindow(new URL("./page.html", import.meta.url)));
