/** What an agent can be started in. Each is the CLI's own mode, and none skips its prompts. */
export const AGENT_MODES = ["manual", "plan", "accept-edits", "auto"] as const;

export type AgentMode = (typeof AGENT_MODES)[number];

/** Each is stored by its name. The last, which only a project can have, passes the CLI no mode. */
export const PERMISSION_MODES = [...AGENT_MODES, "claude-default"] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];

export const MODE_NAMES: Record<PermissionMode, string> = {
  "manual": "Manual",
  "plan": "Plan",
  "accept-edits": "Accept edits",
  "auto": "Auto",
  "claude-default": "Claude's default",
};

/** The user's own settings may allow anything, so they count as the loosest. */
const BY_LOOSENESS: PermissionMode[] = ["plan", "manual", "accept-edits", "auto", "claude-default"];

export function isLooser(mode: PermissionMode, than: PermissionMode): boolean {
  return BY_LOOSENESS.indexOf(mode) > BY_LOOSENESS.indexOf(than);
}

export function tighter(one: PermissionMode, other: PermissionMode | null): PermissionMode {
  return other && isLooser(one, other) ? other : one;
}

/** The loosest of a CLI's modes that `wanted` covers, or else its tightest. */
export function nearestMode(
  wanted: PermissionMode,
  modes: readonly PermissionMode[],
): PermissionMode {
  // That a project leaves the mode to one CLI's settings says nothing about another CLI.
  const most = wanted === "claude-default" && !modes.includes(wanted) ? "manual" : wanted;
  const ordered = BY_LOOSENESS.filter((mode) => modes.includes(mode));
  return ordered.findLast((mode) => !isLooser(mode, most)) ?? ordered[0];
}
