import type { Environment } from "../platform/system.ts";
import { versionIn } from "../../base/text/version.ts";
import { run } from "./run.ts";

const MAX_OUTPUT_BYTES = 4096;

/** What `program --version` says, or null if it names none in time. */
export async function versionOf(
  program: string,
  { env, timeoutMs }: { env: Environment; timeoutMs: number },
): Promise<string | null> {
  const options = { args: ["--version"], cwd: "/", env, timeoutMs, maxBytes: MAX_OUTPUT_BYTES };
  return versionIn((await run(program, options)).stdout.toString());
}
