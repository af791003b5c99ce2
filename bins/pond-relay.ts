import "../lib/os/platform/no_inspector.ts";
import "../lib/os/platform/more_files.ts";
import { main } from "../relay/main.ts";

Deno.exit(await main(Deno.args));
