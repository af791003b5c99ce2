/** What Codex's reports say of its status. */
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

export function readReport(fields: URLSearchParams): Report | undefined {
  const state = stateIn(fields);
  return state && { state, isDone: fields.get("state") === "done" };
}

function stateIn(fields: URLSearchParams): StatusAndReason | undefined {
  const [id, kind] = [fields.get("id"), fields.get("kind")];
  const isBlocked = fields.get("state") === "blocked";
  // Only what comes before the session, or beside it, has an id.
  if (id !== null) {
    if (!isBlocked || !id.startsWith("startup/")) return undefined;
    return id === "startup/trust" ? TRUST : DIALOG;
  }
  if (isBlocked) {
    return kind === "permission" ? PERMISSION : kind === "question" ? QUESTION : DIALOG;
  }
  switch (fields.get("state")) {
    case "working":
      return WORKING;
    case "idle":
    case "done":
      return IDLE;
    case "error":
      return API_ERROR;
  }
}
