/** Each is stored by its name. The last leaves the choice to the user's own settings of the CLI. */
export const PERMISSION_MODES = ["manual", "plan", "accept-edits", "claude-default"] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** The user's own settings may allow anything, so they count as the loosest. */
const BY_LOOSENESS: PermissionMode[] = ["plan", "manual", "accept-edits", "claude-default"];

export function isLooser(mode: PermissionMode, than: PermissionMode): boolean {
  return BY_LOOSENESS.indexOf(mode) > BY_LOOSENESS.indexOf(than);
}
