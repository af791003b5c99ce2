/** Which of Claude Code's tool calls may go on while a skill is active. Unknown means no. */
import { isAbsolute, relative, resolve } from "node:path";
import type { RefusalCode } from "../../core/refusals.ts";
import { isWithin, isWithinAny } from "../../base/paths.ts";
import { runsLater } from "../../core/worktrees/steering/runs_later.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Traced } from "../../core/sandbox/trace.ts";

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** The folder that a relative path starts from. */
  cwd: string;
  /** The conversation's id. */
  session: string;
}

interface GateFacts {
  sandbox: Omit<Sandbox, "backEnd" | "enter" | "folder">;
  /** The names, as Claude Code has them, of the tools of the skill's own MCP servers. */
  skillTools: string[];
  /** `trace(pathOf(call))`. */
  traced: Traced | null;
}

/** Passing leaves the call to Claude Code's own rules and prompts. There is no "allow". */
type Verdict =
  | { is: "pass" }
  /** A sandboxed process could swap the file for a link after this check, so read a copy. */
  | { is: "pass-copy"; root: string; path: string }
  | { is: "refuse"; code: RefusalCode };

/** Bash is confined by the shell wrapper. The rest touch no file, program or address. */
const HARMLESS = new Set(`Bash BashOutput KillShell KillBash TaskOutput TaskStop TaskCreate TaskGet
  TaskList TaskUpdate TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch
  mcp__pond__post_progress`.split(/\s+/));

/** A subagent's own calls come through this gate too. */
const SUBAGENTS = new Set(["Agent", "Task"]);

const FILE_TOOLS = new Map<string, { field: string; does: "read" | "write" | "search" }>([
  ["Read", { field: "file_path", does: "read" }],
  ["NotebookRead", { field: "notebook_path", does: "read" }],
  ["Write", { field: "file_path", does: "write" }],
  ["Edit", { field: "file_path", does: "write" }],
  ["MultiEdit", { field: "file_path", does: "write" }],
  ["NotebookEdit", { field: "notebook_path", does: "write" }],
  ["Glob", { field: "path", does: "search" }],
  ["Grep", { field: "path", does: "search" }],
  ["LS", { field: "path", does: "search" }],
]);

/** Forms that Claude Code might resolve otherwise than Pond does. */
const AMBIGUOUS_PATH = /^[\s~]|\s$|\0|(^|\/)\.\.(\/|$)/;
const PATTERN_LEADS_OUT = /(^|[{,(|\s])[!\\]*[/~]|\.[\\{},]*\.(?!\.?\w)/;

const PASS: Verdict = { is: "pass" };
const refuse = (code: RefusalCode): Verdict => ({ is: "refuse", code });

export function pathField(tool: string): string | undefined {
  return FILE_TOOLS.get(tool)?.field;
}

/** The absolute path that a file tool's call names, or null. */
export function pathOf({ tool, input, cwd }: ToolCall): string | null {
  const rule = FILE_TOOLS.get(tool);
  if (!rule || !isAbsolute(cwd)) return null;
  const path = rule.does === "search" ? input[rule.field] || "." : input[rule.field];
  return typeof path === "string" && path && !AMBIGUOUS_PATH.test(path) ? resolve(cwd, path) : null;
}

export function gate(call: ToolCall, { sandbox, skillTools, traced }: GateFacts): Verdict {
  const { tool, input } = call;
  if (HARMLESS.has(tool) || skillTools.includes(tool)) return PASS;
  // An isolated one gets a new worktree, whose hooks run, or another computer.
  if (SUBAGENTS.has(tool)) return input.isolation ? refuse("skill-tool") : PASS;
  const does = FILE_TOOLS.get(tool)?.does;
  if (!does) return refuse("skill-tool");
  const pattern = (tool === "Glob" ? input.pattern : input.glob) ?? "";
  if (!traced || typeof pattern !== "string" || PATTERN_LEADS_OUT.test(pattern)) {
    return refuse("skill-tool-input");
  }

  const { real, trail } = traced;
  const { project, bundle, workspace, temp, credentials, guarded } = sandbox;
  if (isWithinAny(real, credentials)) return refuse("skill-credentials");
  const root = [workspace, temp].find((folder) => isWithin(real, folder));
  if (root) {
    return does === "read"
      ? { is: "pass-copy", root, path: relative(root, real) }
      : refuse("skill-use-shell");
  }
  if (trail.some((path) => isWithinAny(path, [workspace, temp]))) return refuse("skill-outside");
  if (isWithin(real, bundle) || isOwnOutput(real, call.session)) {
    return does === "write" ? refuse("skill-read-only") : PASS;
  }
  if (!isWithin(real, project)) return refuse("skill-outside");
  // The trail counts, since `.claude` may be a link to a folder with a harmless name.
  const isGuarded = does === "write" && [real, ...trail.filter((path) => !isWithin(real, path))]
    .some((path) => isWithin(path, project) && runsLater(relative(project, path), guarded));
  return isGuarded ? refuse("skill-runs-later") : PASS;
}

/** Where Claude Code keeps this conversation's long tool results and background output. */
function isOwnOutput(real: string, session: string): boolean {
  const [, id] = real.match(/\/([0-9a-f-]{36})\/(tool-results\/[^/]+|tasks\/[^/]+\.output)$/) ?? [];
  return id !== undefined && id === session;
}
