import "../lib/platform/no_inspector.ts";
import "../lib/platform/free_memory.ts";
import { runCli } from "../lib/cli/run_cli.ts";
import { installRoot } from "../lib/install/root.ts";

Deno.exit(await runCli(Deno.args, installRoot(import.meta)));
