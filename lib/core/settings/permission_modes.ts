/** "claude-default" leaves the choice to the user's own settings of the CLI. Each is stored by its name. */
export const PERMISSION_MODES = ["manual", "plan", "accept-edits", "claude-default"] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];
