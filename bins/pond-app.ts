import "../lib/platform/no_inspector.ts";
import "../lib/platform/no_core_dump.ts";
import { executable } from "../lib/install/layout.ts";
import { installRoot } from "../lib/install/root.ts";
import { serveAsAppEntry } from "../lib/platform/desktop/app_events.ts";
import { runWindow } from "../lib/window/run_window.ts";

await serveAsAppEntry(executable(installRoot(import.meta), "pond"));
Deno.exit(await runWindow(new URL("./page.html", import.meta.url)));
