/** The events that a CLI's hooks report through `pond hook`, and what each says of its status. */
import { API_ERROR, IDLE, PERMISSION, type StatusAndReason, WORKING } from "./status.ts";

export const HOOK_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PermissionRequest",
  "Stop",
  "StopFailure",
] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

export function readHook(event: HookEvent, backgroundTasks = 0): StatusAndReason | undefined {
  return {
    SessionStart: undefined,
    UserPromptSubmit: WORKING,
    PermissionRequest: PERMISSION,
    StopFailure: API_ERROR,
    Stop: backgroundTasks > 0 ? WORKING : IDLE,
  }[event];
}
