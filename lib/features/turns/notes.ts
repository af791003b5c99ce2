/** What an agent is told when its files have changed under it. */
import type { Agent } from "../../core/agents/agent.ts";
import { quoted } from "../../core/agents/quoted.ts";
import type { Facts } from "./checkpoints.ts";

export function forkNote({ worktree, record }: Agent): string {
  return `A note from Pond: this conversation was forked from another agent's. You now work in the worktree ${
    quoted(worktree)
  }, on the branch ${
    quoted(record.branch)
  }, which began with a copy of that agent's files. Paths earlier in the conversation lead to that agent's worktree. Do not use them.`;
}

export function noteOn(agent: Agent, { to, isFork }: Facts): string | null {
  if (!to) return isFork ? forkNote(agent) : null;
  const first = isFork ? `${forkNote(agent)}\n\n` : "";
  const when = "kept" in to
    ? "before an earlier rewind or discard"
    : to.turn === 0
    ? "before your first turn"
    : `${to.before ? "before" : "after"} your turn ${to.turn}`;
  return `${first}A note from Pond: your owner has rewound the files in your worktree to how they were ${when}. Ignored files, commits and git's index were left as they are. Do not redo the undone changes unless you are asked to, and read a file again before you rely on it.`;
}

/** Whether a note can go with the agent's next prompt, rather than as a prompt of its own. */
export function takesNotes({ cli, live }: Agent): boolean {
  return cli.holdsPrompts?.(live?.plan.restrictions ?? []) ?? false;
}
