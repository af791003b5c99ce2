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

const IN_FOLDER = ["/bin/sh", "-c", 'cd "$1" 2>/dev/null || cd; shift; exec "$@"', "sh"];

/** Set for a command whose errors nobody reads, which leaves a room's notice to the next. */
export const UNSEEN = "POND_UNSEEN";

/** What a command sends the daemon while it waits for its room. With no listener it does nothing. */
export const WAITING_SIGNAL = "SIGURG";

/** The file that each command leaves beside a room's `wait`. */
export const wantedMark = (wait: string) => `${wait}.wanted`;

const ENTRIES = { bubblewrap: bubblewrapEntry, nono: nonoEntry };

/**
 * Writes a program into `folder`, which the policy must not grant, and returns its path.
 * `PROGRAM FILE COMMAND...` runs the command under the policy. FILE is one more file that it may
 * write, or is empty.
 */
export function writeEnter(backEnd: BackEnd, policy: Policy, folder: string): string {
  const { before, start } = ENTRIES[backEnd.name](backEnd.program, policy, folder);
  const env = { ...policy.env, ...sandboxSystem.tempVariables(policy.write) };
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const { room } = policy;
  const passed = (room?.passed ?? []).map((name) => `\${${name}+"${name}=$${name}"}`);
  // Joining a room loses the current folder, which may also be one that is not shown there.
  const shell = room ? `${quote(...IN_FOLDER)} "$PWD"` : quote(...THROUGH_SH);
  const inside = [quote("/usr/bin/env", "-i", ...variables), ...passed, shell].join(" ");
  const command = `/usr/bin/env -i ${start} ${inside} "$@"`;
  const notice = room && quote(room.notice);
  const run = !notice ? [`exec ${command}`] : [
    // It outlasts Ctrl-C, which the command may handle.
    "trap : INT QUIT",
    command,
    "code=$?",
    `[ -z "$${UNSEEN}" ] && [ -e ${notice} ] && /bin/cat ${notice} >&2 2>/dev/null && /bin/rm -f ${notice}`,
    "exit $code",
  ];
  const wait = !room ? [] : [
    // With a full disk this fails, and the room is still seen to be in use a moment later.
    `true 2>/dev/null >${quote(wantedMark(room.wait))}`,
    `while [ -e ${quote(room.wait)} ]; do`,
    `  kill -s ${WAITING_SIGNAL.slice("SIG".length)} ${Deno.pid} 2>/dev/null || exit 126`,
    "  /bin/sleep 0.02",
    "done",
    `[ -e ${quote(`${folder}/enter`)} ] || exit 126`,
  ];
  const lines = ["file=$1", "shift", ...wait, ...before, ...run];
  return writeScript(`${folder}/enter`, lines.join("\n"));
}
