/** Each is stored by its name. The last leaves the choice to the user's own settings of the CLI. */
export const PERMISSION_MODES = ["manual", "plan", "accept-edits", "claude-default"] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];
