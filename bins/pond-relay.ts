import "../lib/platform/no_inspector.ts";
import { main } from "../relay/main.ts";

Deno.exit(await main(Deno.args));
