/** Who may make a request. */
import type { RefusalCode } from "../refusals.ts";
import type { Caller } from "./identify.ts";

/** A kind of caller that is not named is refused. */
export interface Access {
  owner?: "yes";
  /** "self": only about itself. "ask": after a sheet, each time. */
  agent?: "yes" | "self" | "ask";
  /** "own": for agents that its session started or resumed; for others after one sheet. */
  shell?: "yes" | "own";
}

type Decision = "allow" | "ask" | { refuse: RefusalCode };

/** Whether this kind of caller can ever make the request. Null if so. */
export function barred(access: Access, caller: Caller): RefusalCode | null {
  if (caller.kind === "nobody") return "unknown-caller";
  if (access[caller.kind]) return null;
  if (!access.owner) return "agent-only";
  return access.shell ? "not-for-agents" : "owner-only";
}

export function decide(
  access: Access,
  caller: Caller,
  /** `target` is the id, or the start of one, that the request names. */
  { target, shellControlsTarget }: { target?: string; shellControlsTarget: () => boolean },
): Decision {
  const refuse = barred(access, caller);
  if (refuse) return { refuse };
  if (caller.kind === "agent" && access.agent === "ask") return "ask";
  if (caller.kind === "agent" && access.agent === "self") {
    return target === undefined || caller.agent.startsWith(target)
      ? "allow"
      : { refuse: "other-agent" };
  }
  return caller.kind === "shell" && access.shell === "own" && !shellControlsTarget()
    ? "ask"
    : "allow";
}
