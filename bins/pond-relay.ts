import "../lib/os/platform/no_inspector.ts";
import { main } from "../relay/main.ts";

Deno.exit(await main(Deno.args));
