import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/no_core_dump.ts";
import { executable } from "../lib/os/install/layout.ts";
import { installRoot } from "../lib/os/install/root.ts";
import { serveAsAppEntry } from "../lib/os/desktop/app_events.ts";
import { NOTIFIER_FLAG } from "../lib/protocol/notifier.ts";
import { runNotifier } from "../lib/apps/window/run_notifier.ts";
import { runWindow } from "../lib/apps/window/run_window.ts";

if (Deno.args[0] === NOTIFIER_FLAG) Deno.exit(await runNotifier());
await serveAsAppEntry(executable(installRoot(import.meta), "pond"));
Deno.exit(await runWindow(new URL("./page.html", import.meta.url), Deno.args[0]));
