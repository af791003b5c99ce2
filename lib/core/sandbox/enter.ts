/** The one door into a sandbox, for shell commands, `pond skill run` and MCP servers alike. */
import { type BackEndName, sandboxSystem } from "../../os/platform/sandbox.ts";
import { bubblewrapEntry } from "./bubblewrap.ts";
import { nonoEntry } from "./nono.ts";
import type { Policy } from "./policy.ts";
import { quote, THROUGH_SH, writeScript } from "./shell.ts";

export interface BackEnd {
  name: BackEndName;
  program: string;
}

export function hidesSecrets(backEnd: BackEnd | null): boolean {
  return backEnd !== null && sandboxSystem.hideSecrets.includes(backEnd.name);
}

const ENTRIES = { bubblewrap: bubblewrapEntry, nono: nonoEntry };

/**
 * Writes a program into `folder`, which the policy must not grant, and returns its path.
 * `PROGRAM FILE COMMAND...` runs the command under the policy. FILE is one more file that it may
 * write, or is empty.
 */
export function writeEnter(backEnd: BackEnd, policy: Policy, folder: string): string {
  const { before, start } = ENTRIES[backEnd.name](backEnd.program, policy, folder);
  const variables = Object.entries(policy.env).map(([name, value]) => `${name}=${value}`);
  const inside = quote("/usr/bin/env", "-i", ...variables, ...THROUGH_SH);
  return writeScript(
    `${folder}/enter`,
    ["file=$1", "shift", ...before, `exec /usr/bin/env -i ${start} ${inside} "$@"`].join(
      "\n",
    ),
  );
}
