import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/free_memory.ts";
import { runCli } from "../lib/apps/cli/run_cli.ts";
import { installRoot } from "../lib/os/install/root.ts";

Deno.exit(await runCli(Deno.args, installRoot(import.meta)));
