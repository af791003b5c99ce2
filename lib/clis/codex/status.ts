/** What Codex's reports say of its status. */
import { DIALOG, type Report, reportedState, TRUST } from "../../core/agents/status.ts";

export function readReport(fields: URLSearchParams): Report | undefined {
  const [id, state] = [fields.get("id"), reportedState(fields)];
  if (id === null) return state && { state, isDone: fields.get("state") === "done" };
  // Only what comes before the session, or beside it, has an id.
  if (state?.status !== "needs-you" || !id.startsWith("startup/")) return undefined;
  return { state: id === "startup/trust" ? TRUST : DIALOG, isDone: false };
}
