import { system } from "../../lib/os/platform/system.ts";
import type { Desktop } from "./desktop.ts";

/** Rejects with a refusal that says what this desktop lacks. */
export async function openDesktop(): Promise<Desktop> {
  return system.name === "darwin"
    ? (await import("./darwin/desktop.ts")).openMac()
    : (await import("./linux/desktop.ts")).openX11(Deno.env.toObject());
}
