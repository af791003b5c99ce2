/** What Claude Code's reports and hooks say of its status. */
import { Buffer } from "node:buffer";
import {
  API_ERROR,
  DIALOG,
  IDLE,
  PERMISSION,
  QUESTION,
  type Report,
  type StatusAndReason,
  TRUST,
  WORKING,
} from "../../core/agents/status.ts";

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

export function readReport(fields: URLSearchParams): Report | undefined {
  // A subagent's report has an id.
  const state = fields.has("id") ? undefined : stateIn(fields);
  return state && { state, isDone: fields.get("state") === "done" };
}

function stateIn(fields: URLSearchParams): StatusAndReason | undefined {
  switch (fields.get("state")) {
    case "working":
      return WORKING;
    case "idle":
    case "done":
      return IDLE;
    case "error":
      return API_ERROR;
    case "blocked": {
      const message = Buffer.from(fields.get("msg") ?? "", "base64").toString();
      if (message.startsWith("trust this folder")) return TRUST;
      const kind = fields.get("kind");
      return kind === "permission" ? PERMISSION : kind === "question" ? QUESTION : DIALOG;
    }
  }
}
