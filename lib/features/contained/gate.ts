/** Which of a contained agent's tool calls may go on. The CLI runs them outside the sandbox. */
import { relative } from "node:path";
import { foldName, isWithin, isWithinAny } from "../../base/paths.ts";
import type { Traced } from "../../base/trace.ts";
import type { ToolUse } from "../../core/agents/agent_cli.ts";
import type { Policy } from "../../core/sandbox/policy.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { RefusalCode } from "./refusals.ts";

const PONDS_TOOL = /^mcp__pond__/;

interface GateFacts {
  policy: Policy;
  worktree: string;
  /** The agent's home and temporary folder. */
  own: string[];
  traced: Traced | null;
  /** Whether it is a plan file that the agent has made, or that is not there yet. */
  isOwnPlan: boolean;
  steering: SteeringFiles;
}

/** Where a path in /tmp is, if commands find their own folder there. */
export function outsidePath(path: string, { room, read, write, hidden, links }: Policy): string {
  const isOwnTemp = room?.holder && isWithin(path, "/tmp") &&
    !isWithinAny(path, [...read, ...write, ...hidden, ...links.flat()]);
  return isOwnTemp ? room.temp + path.slice("/tmp".length) : path;
}

/** Null leaves the call to the CLI's own rules and prompts. There is no "allow". */
export function gate(use: ToolUse, facts: GateFacts): RefusalCode | null {
  const { policy, worktree, own, traced, steering } = facts;
  if (use.does === "nothing-more") return null;
  if (use.does === "unknown") {
    return use.loadsOwnersSkill || PONDS_TOOL.test(use.tool) ? null : "contained-tool";
  }
  if (!traced) return "contained-path";
  const { real, trail } = traced;
  if (facts.isOwnPlan) return null;
  if (use.does !== "write") {
    const isShown = isWithinAny(real, [...policy.read, ...policy.write]) || use.isOwnOutput(real);
    return isShown ? null : "contained-read";
  }
  if (isWithinAny(real, own)) return null;
  if (!isWithin(real, worktree)) return "contained-write";
  const fixed = (policy.fixed ?? []).map(({ path }) => foldName(path));
  // The trail counts, since `.claude` may be a link to a folder with a harmless name.
  const isFixed = [real, ...trail].filter((path) => isWithin(path, worktree)).some((path) =>
    steering.runPart(relative(worktree, path)) !== null || isWithinAny(foldName(path), fixed)
  );
  return isFixed ? "contained-fixed" : null;
}
