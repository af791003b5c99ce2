import { discard } from "../../base/files.ts";
import { system } from "../platform/system.ts";

/**
 * Copies a folder to `to`, which must not exist, with its modes, times and links. Files are
 * copy-on-write clones where the disk has those, and never hard links. False if it failed.
 */
export async function cloneTree(from: string, to: string): Promise<boolean> {
  for (const flags of [system.cloneFlags, []]) {
    const args = ["-RPp", ...flags, from, to];
    if ((await new Deno.Command("/bin/cp", { args, clearEnv: true }).output()).success) return true;
    await discard(to);
  }
  return false;
}
