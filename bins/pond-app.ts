import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/no_core_dump.ts";
import { executable } from "../lib/os/install/layout.ts";
import { installRoot } from "../lib/os/install/root.ts";
import { serveAsAppEntry } from "../lib/os/desktop/app_events.ts";
import { runWindow } from "../lib/apps/window/run_window.ts";

await serveAsAppEntry(executable(installRoot(import.meta), "pond"));
Deno.exit(await runWindow(new URL("./page.html", import.meta.url)));
