/** The executable through which node-pty starts programs on macOS. Not yet run on macOS. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";

/**
 * Returns a function that gives a path to it: `installed`, or once an upgrade has removed that, a
 * private copy. Where there never was one, as on Linux, the path is not used.
 */
export function holdSpawnHelper(installed: string): () => string {
  const bytes = existsSync(installed) ? Deno.readFileSync(installed) : null;
  let copy = "";
  return () => {
    if (!bytes || existsSync(installed)) return installed;
    if (!existsSync(copy)) {
      copy = join(Deno.makeTempDirSync({ prefix: "pond-pty-" }), basename(installed));
      Deno.writeFileSync(copy, bytes, { mode: 0o700 });
    }
    return copy;
  };
}
