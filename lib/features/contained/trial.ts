/** The command that must show, before each start, that this very sandbox holds. */
import { dirname } from "node:path";
import { hidesSecrets } from "../../core/sandbox/enter.ts";
import type { BackEnd } from "../../core/sandbox/enter.ts";
import { ownNetwork } from "../../os/platform/listeners_linux.ts";
import { run } from "../../os/process/run.ts";
import { START_MS } from "./limits.ts";
import type { Outside } from "./network/link_protocol.ts";
import type { RoomFolders } from "./policy.ts";

const MAX_OUTPUT_BYTES = 4096;

/** It also fills the agent's home folder, where only a command may follow what links it finds. */
const TRIAL = `
/bin/cp -Rf "$1/." "$HOME"
: >>"$TMPDIR/.trial" && /bin/rm -f "$TMPDIR/.trial" && echo writes
if [ -n "$4" ]; then
  (: <>"/dev/tcp/127.0.0.1/$3") && echo own-network
  (: <>"/dev/tcp/127.0.0.1/$4") && echo connected-outside
else
  [ -n "$3" ] && own=$(readlink /proc/self/ns/net) && [ "$own" != "$3" ] && echo own-network
fi
read -r line <"$2" && echo read-outside
(: >>"$2") && echo wrote-outside
[ -f "$5" ] && (: >>"$5") && echo wrote-fixed
echo ended`;

interface Trial {
  enter: string;
  backEnd: BackEnd;
  folders: RoomFolders;
  worktree: string;
  /** Files for the agent's home folder, by path. */
  settings: Map<string, string>;
  /**
   * One port that commands may reach, and one where something listens that they may not. With
   * none, they must be in another network than this computer's.
   */
  ports: Outside | null;
}

export async function passesTrial(trial: Trial): Promise<boolean> {
  const { enter, backEnd, folders, worktree, ports } = trial;
  const [seed, shut] = [`${folders.shown}/home`, `${folders.folder}/shut`];
  Deno.mkdirSync(seed, { recursive: true });
  for (const [path, text] of trial.settings) {
    Deno.mkdirSync(dirname(`${seed}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${seed}/${path}`, text);
  }
  Deno.writeTextFileSync(shut, "shut\n");
  const fixed = hidesSecrets(backEnd) ? `${worktree}/.git` : "";
  const network = ports ? [`${ports.proxy}`, `${ports.decoy}`] : [ownNetwork(), ""];
  const { stdout } = await run(enter, {
    args: ["", "/bin/bash", "--norc", "-c", TRIAL, "sh", seed, shut, ...network, fixed],
    cwd: worktree,
    env: {},
    timeoutMs: START_MS,
    maxBytes: MAX_OUTPUT_BYTES,
  });
  return stdout.toString() === "writes\nown-network\nended\n";
}
