/** What Claude Code's reports say of its status. */
import { Buffer } from "node:buffer";
import {
  API_ERROR,
  LIMITED,
  type Report,
  reportedState,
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
  const state = reportedState(fields);
  if (state === API_ERROR && LIMIT_ERROR.test(message)) return LIMITED;
  return state?.status === "needs-you" && message.startsWith("trust this folder") ? TRUST : state;
}
