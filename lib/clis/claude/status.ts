/** What Claude Code's reports say of its status. */
import { Buffer } from "node:buffer";
import {
  API_ERROR,
  DIALOG,
  IDLE,
  LIMITED,
  PERMISSION,
  QUESTION,
  type Report,
  type StatusAndReason,
  TRUST,
  WORKING,
} from "../../core/agents/status.ts";

/** As in "You've hit your session limit", "Usage limit reached" and "Request rejected (429)". */
const LIMIT_ERROR =
  /\b(hit|reached) your [\w' -]*limit|(usage|rate|spend|hour|weekly) limit (reached|exceeded)|\(429\)/i;

export function readReport(fields: URLSearchParams): Report | undefined {
  // A subagent's report has an id.
  const message = Buffer.from(fields.get("msg") ?? "", "base64").toString();
  const state = fields.has("id") ? undefined : stateIn(fields, message);
  const says = message.replace(/^answer: /, "").replace(/^approve /, "Approve ");
  const isDone = fields.get("state") === "done";
  const awaitsCommands = state === WORKING && /^\d+ shells? still running$/.test(message);
  return state && { state, isDone, ...says && { says }, ...awaitsCommands && { awaitsCommands } };
}

function stateIn(fields: URLSearchParams, message: string): StatusAndReason | undefined {
  switch (fields.get("state")) {
    case "working":
      return WORKING;
    case "idle":
    case "done":
      return IDLE;
    case "error":
      return LIMIT_ERROR.test(message) ? LIMITED : API_ERROR;
    case "blocked": {
      if (message.startsWith("trust this folder")) return TRUST;
      const kind = fields.get("kind");
      return kind === "permission" ? PERMISSION : kind === "question" ? QUESTION : DIALOG;
    }
  }
}
