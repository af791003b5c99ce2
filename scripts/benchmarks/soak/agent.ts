/** What the soak's agents do, and the check that their work is whole. */
import { existsSync } from "node:fs";

const request = (id: number | undefined, method: string, params: object) =>
  JSON.stringify({ jsonrpc: "2.0", id, method, params });
const BROWSE = [
  request(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "soak", version: "0" },
  }),
  request(undefined, "notifications/initialized", {}),
  request(2, "tools/call", {
    name: "browser_navigate",
    // The shell fills in the agent's own port. Nothing listens there, but Chrome starts.
    arguments: { url: "http://127.0.0.1:'$POND_PORT'/" },
  }),
];

/** Makes a commit, an edit and an untracked file. Only then may they be noted in a ledger. */
const WORK = `mark=$(od -An -N8 -tx8 /dev/urandom | tr -d ' ')
echo $mark >> committed && git add committed && git commit -qm $mark committed &&
  echo $mark >> README.md && echo $mark > new-$mark`;

export const PROMPT = "SOAK";

/** The scripted API's replies, by which a real CLI does that work in each turn. */
export function scriptFor(note: (agent: string, mark: string) => void): object {
  const command = `${WORK} && echo "made $mark in $POND_AGENT_ID"`;
  const finish = ([output]: string[]) => {
    const [, mark, agent] = /made (\w+) in (\w+)/.exec(output) ?? [];
    if (mark) note(agent, mark);
    return { text: "Done." };
  };
  return { [PROMPT]: [{ tool: "Bash", input: { command, sandboxed: true } }, finish] };
}

/**
 * Runs as `claude`. An agent that began with `PROMPT` gets the `real` one. Any other does the work
 * once, leaves a process outside its session, may open its browser, and floods its terminal.
 */
export const standIn = (real: string): string =>
  String.raw`
[ "$1" = --version ] && { echo "2.1.358 (Claude Code)"; exit; }
case "$*" in *${PROMPT}*) : > "$HOME/real-$POND_AGENT_ID" ;; esac
[ -e "$HOME/real-$POND_AGENT_ID" ] && exec ${real} "$@"
${WORK} && echo $mark >> "$HOME/ledger-$POND_AGENT_ID"
setsid -f sleep 3600
case $mark in [0-3]*) { printf '%s\n' '${BROWSE.join("' '")}'; sleep 3600; } | pond mcp & esac
while :; do
  printf '\033]7501;state=working\033\\'; cat "$HOME/load"
  printf '\033]7501;state=idle\033\\'; sleep 3
done`;

/** How many pieces of work the agent's ledger names, and how many of them its worktree lacks. */
export function auditWork(
  ledger: string,
  { worktree, committed }: { worktree: string; committed: string },
): { made: number; lost: number } {
  const marks = existsSync(ledger) ? Deno.readTextFileSync(ledger).split("\n").filter(Boolean) : [];
  const edited = Deno.readTextFileSync(`${worktree}/README.md`);
  const kept = marks.flatMap((mark) => [
    committed.includes(mark),
    edited.includes(mark),
    existsSync(`${worktree}/new-${mark}`),
  ]);
  return { made: kept.length, lost: kept.filter((isKept) => !isKept).length };
}
