import { useEffect, useRef, useState } from "preact/hooks";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { busy } from "../model/busy.ts";
import { type Outcome, outcomeOf } from "../parts/use_request.ts";

/** Measures one worktree at a time, once for each visit and again after an archive or a restore. */
export function useDiskUse(agents: Agent[]): (agent: Agent) => Outcome<number> | undefined {
  const [sizes, setSizes] = useState<Record<string, Outcome<number>>>({});
  const isMeasuring = useRef(false);
  /** When each was last seen archived, which tells one archive, and the stay after it, from the next. */
  const archivedAt = useRef(new Map<string, string>()).current;
  for (const { id, status, statusSince } of agents) {
    if (status === "archived") archivedAt.set(id, statusSince);
  }
  const keyOf = ({ id, status }: Agent) => `${id} ${status === "archived"} ${archivedAt.get(id)}`;
  const next = agents.find((agent) => !sizes[keyOf(agent)] && !busy.value[agent.id]);

  useEffect(() => {
    if (!next || isMeasuring.current) return;
    isMeasuring.current = true;
    const key = keyOf(next);
    outcomeOf(call("agent.disk", { id: next.id }).then(({ bytes }) => bytes)).then((outcome) => {
      isMeasuring.current = false;
      setSizes((known) => ({ ...known, [key]: outcome }));
    });
  });
  return (agent) => sizes[keyOf(agent)];
}
