import { showPassing } from "../../os/process/own.ts";

const QUIET_MS = 1000;

/** The commands that can take long, by their first word or two. */
const DOING = new Map(Object.entries({
  "new": "Starting the agent",
  "fork": "Starting the agent",
  "resume": "Resuming the agent",
  "send": "Sending the prompt",
  "wait": "Waiting",
  "stop": "Stopping the agent",
  "rewind": "Rewinding the files",
  "archive": "Archiving the agent",
  "restore": "Restoring the agent",
  "doctor": "Checking",
  "daemon stop": "Stopping the daemon",
  "daemon restart": "Restarting the daemon",
  "skill add": "Adding the skill",
}));

/** Shows on a terminal what the command is doing, and for how long, until it is disposed of. */
export function progressOf(name: string, operands: string[], term?: string): Disposable | null {
  const doing = DOING.get(name) ?? DOING.get(`${name} ${operands[0]}`);
  const isTypedInto = operands.includes("-") && Deno.stdin.isTerminal();
  if (!doing || isTypedInto || term === "dumb" || !Deno.stderr.isTerminal()) return null;
  const start = Date.now();
  const timer = setInterval(
    () => showPassing(`${doing}… ${Math.round((Date.now() - start) / 1000)} s`),
    QUIET_MS,
  );
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      showPassing("");
    },
  };
}
