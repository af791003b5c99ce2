/** Which of an agent's tool calls may go on while a skill is active. Unknown means no. */
import { relative } from "node:path";
import { foldName, isWithin, isWithinAny } from "../../base/paths.ts";
import type { Traced } from "../../base/trace.ts";
import type { ToolUse } from "../../core/agents/agent_cli.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { RefusalCode } from "./refusals.ts";
import type { Sandbox } from "./sandbox.ts";

interface GateFacts {
  sandbox: Omit<Sandbox, "backEnd" | "enter" | "folder">;
  /** The names, as the CLI has them, of the tools of the skill's own MCP servers. */
  skillTools: string[];
  /** `trace(use.path)`. */
  traced: Traced | null;
  steering: SteeringFiles;
}

/** Passing leaves the call to the CLI's own rules and prompts. There is no "allow". */
type Verdict =
  | { is: "pass" }
  /** A sandboxed process could swap the file for a link after this check, so read a copy. */
  | { is: "pass-copy"; root: string; path: string }
  | { is: "refuse"; code: RefusalCode };

const PASS: Verdict = { is: "pass" };
const refuse = (code: RefusalCode): Verdict => ({ is: "refuse", code });

export function gate(use: ToolUse, { sandbox, skillTools, traced, steering }: GateFacts): Verdict {
  if (use.does === "nothing-more") return PASS;
  if (use.does === "unknown") {
    return ["mcp__pond__post_progress", ...skillTools].includes(use.tool)
      ? PASS
      : refuse("skill-tool");
  }
  if (!traced) return refuse("skill-tool-input");

  const { does } = use;
  const { real, trail } = traced;
  const { project, bundle, workspace, temp, credentials, guarded, policy } = sandbox;
  if (isWithinAny(real, credentials)) return refuse("skill-credentials");
  const root = [workspace, temp].find((folder) => isWithin(real, folder));
  if (root) {
    return does === "read"
      ? { is: "pass-copy", root, path: relative(root, real) }
      : refuse("skill-use-shell");
  }
  if (trail.some((path) => isWithinAny(path, [workspace, temp]))) return refuse("skill-outside");
  if (isWithin(real, bundle) || use.isOwnOutput(real)) {
    return does === "write" ? refuse("skill-read-only") : PASS;
  }
  if (!isWithin(real, project)) return refuse("skill-outside");
  const isSecret = (policy.secrets ?? []).some(({ path }) =>
    isWithin(foldName(real), foldName(path)) ||
    (does === "search" && !use.namesOnly && isWithin(foldName(path), foldName(real)))
  );
  if (isSecret) return refuse("skill-secret");
  // The trail counts, since `.claude` may be a link to a folder with a harmless name.
  const isGuarded = does === "write" && [real, ...trail.filter((path) => !isWithin(real, path))]
    .some((path) =>
      isWithin(path, project) && steering.runsLater(relative(project, path), guarded)
    );
  return isGuarded ? refuse("skill-runs-later") : PASS;
}
