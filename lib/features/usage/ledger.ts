/** Adds up what a CLI reports. Its reports can come out of order, and its count can start again. */
import type { Limit } from "../../core/agents/agent_cli.ts";

export interface Spending {
  /** In dollars, up to the last time that the CLI's count started again. */
  earlier: number;
  counted: number;
  conversation: string;
}

export function spend(
  before: Spending | undefined,
  { costUsd, conversation, isNewRun }: { costUsd: number; conversation: string; isNewRun: boolean },
): Spending {
  const { earlier = 0, counted = 0 } = before ?? {};
  const startsAgain = before?.conversation !== conversation || (isNewRun && costUsd < counted);
  return startsAgain
    ? { earlier: earlier + counted, counted: costUsd, conversation }
    : { earlier, counted: Math.max(counted, costUsd), conversation };
}

/** An agent that has long been idle reports what it heard last, which must not replace newer news. */
export function newerLimit(known: Limit | undefined, reported: Limit): Limit {
  if (!known?.resetsAt || !reported.resetsAt) return reported;
  const isNewer = reported.resetsAt === known.resetsAt
    ? reported.percent > known.percent
    : reported.resetsAt > known.resetsAt;
  return isNewer ? reported : known;
}
