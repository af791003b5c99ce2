/** What each of Claude Code's tools would do. */
import { dirname, isAbsolute, resolve } from "node:path";
import type { ToolUse } from "../../core/agents/agent_cli.ts";

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  /** The folder that a relative path starts from. */
  cwd: string;
  /** The conversation's id. */
  session: string;
}

/** Bash is confined by the shell wrapper. The rest touch no file, program or address. */
const HARMLESS = new Set(`Bash TaskOutput TaskStop TaskCreate TaskGet
  TaskList TaskUpdate TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch`.split(
  /\s+/,
));

/** A subagent's own calls come through the gate too. */
const SUBAGENT = "Agent";

const FILE_TOOLS = new Map<string, { field: string; does: "read" | "write" | "search" }>([
  ["Read", { field: "file_path", does: "read" }],
  ["Write", { field: "file_path", does: "write" }],
  ["Edit", { field: "file_path", does: "write" }],
  ["NotebookEdit", { field: "notebook_path", does: "write" }],
  ["Glob", { field: "path", does: "search" }],
  ["Grep", { field: "path", does: "search" }],
]);

/** Forms that Claude Code might resolve otherwise than Pond does. */
const AMBIGUOUS_PATH = /^[\s~]|\s$|\0|(^|\/)\.\.(\/|$)/;
const PATTERN_LEADS_OUT = /(^|[{,(|\s])[!\\]*[/~]|\.[\\{},]*\.(?!\.?\w)/;

/** `plans` is the real path of the folder for plan files. */
export function toolUse({ tool, input, cwd, session }: ToolCall, plans?: string): ToolUse {
  // An isolated subagent gets a new worktree, whose hooks run, or another computer.
  if (HARMLESS.has(tool) || (tool === SUBAGENT && !input.isolation)) {
    return { does: "nothing-more" };
  }
  const rule = FILE_TOOLS.get(tool);
  if (!rule) return { does: "unknown", tool, loadsOwnersSkill: tool === "Skill" };
  const named = rule.does === "search" ? input[rule.field] || "." : input[rule.field];
  const pattern = (tool === "Glob" ? input.pattern : input.glob) ?? "";
  const isPlain = isAbsolute(cwd) && typeof named === "string" && named &&
    !AMBIGUOUS_PATH.test(named) &&
    typeof pattern === "string" && !PATTERN_LEADS_OUT.test(pattern);
  return {
    does: rule.does,
    path: isPlain ? resolve(cwd, named) : null,
    namesOnly: tool === "Glob",
    isOwnOutput: (real) => isOwnOutput(real, session),
    isPlan: (real) => dirname(real) === plans && real.endsWith(".md"),
  };
}

/** The field of a file tool's input that names its file. */
export function pathField(tool: string): string {
  return FILE_TOOLS.get(tool)!.field;
}

/** Where Claude Code keeps this conversation's long tool results and background output. */
function isOwnOutput(real: string, session: string): boolean {
  const [, id] = real.match(/\/([0-9a-f-]{36})\/(tool-results\/[^/]+|tasks\/[^/]+\.output)$/) ?? [];
  return id !== undefined && id === session;
}
