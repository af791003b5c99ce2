/** The one place that says who is at the other end of the daemon's socket. */
import type { Peer, ProcessInfo } from "../../os/platform/kernel_api.ts";

/** More ancestors than any real process has. */
export const MAX_ANCESTORS = 1000;

/** The owner is never identified: only the window that the daemon starts is given that kind. */
export type Caller =
  | { kind: "owner" }
  | { kind: "agent"; agent: string }
  /** `session` includes when its leader started, since session ids are reused. */
  | { kind: "shell"; session: string; pid: number }
  | { kind: "nobody" };

export interface Surroundings {
  uid: number;
  daemonPid: number;
  process(pid: number): ProcessInfo | null;
  /** Whose terminal has `process` as its first: a live agent's id, null if it is not live. */
  terminalOwner(process: ProcessInfo): string | null | undefined;
}

const NOBODY: Caller = { kind: "nobody" };

/** Whatever cannot be established, such as a parent that ends meanwhile, makes a nobody. */
export function identify(peer: Peer | null, around: Surroundings): Caller {
  if (!peer?.process || peer.process.zombie || peer.uid !== around.uid) return NOBODY;
  let process = peer.process;
  for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
    const agent = around.terminalOwner(process);
    if (agent !== undefined) return agent === null ? NOBODY : { kind: "agent", agent };
    if (process.pid === around.daemonPid) return NOBODY;
    if (process.parent <= 1 && process.parent !== around.daemonPid) {
      return shellOf(peer.process, around);
    }
    const parent = around.process(process.parent);
    // A parent that is younger than its child is another process with a reused pid.
    if (!parent || parent.started > process.started) return NOBODY;
    process = parent;
  }
  return NOBODY;
}

function shellOf({ session, pid }: ProcessInfo, around: Surroundings): Caller {
  const leader = around.process(session);
  // Where the daemon cannot adopt orphans, one of an agent's may still be in the agent's session.
  if (leader && around.terminalOwner(leader) !== undefined) return NOBODY;
  return { kind: "shell", session: `${session}:${leader?.started ?? "ended"}`, pid };
}

/** Tells callers apart, for limits and sheets. */
export function callerKey(caller: Caller): string {
  if (caller.kind === "agent") return `agent ${caller.agent}`;
  return caller.kind === "shell" ? `shell ${caller.session}` : caller.kind;
}
