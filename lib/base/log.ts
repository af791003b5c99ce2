import { codeOf, troubleOf } from "./trouble.ts";

const MAX_LOG_BYTES = 1024 * 1024;

let logPath: string | undefined;

export function logTo(path: string): void {
  logPath = path;
}

/** Notes where a fault happened and never its message, which could quote a terminal or git. */
export function logFault(during: string, error: unknown): void {
  const { name, stack = "", message } = error instanceof Error ? error : new Error();
  const frames = stack.replace(message, "").split("\n").filter((line) => /^\s+at /.test(line));
  const kind = `${name} ${troubleOf(error)?.failure.code ?? codeOf(error)}`.trim();
  append(`${kind} during ${during}\n${frames.join("\n")}`);
}

/** Only for a program that failed before it could see any terminal. */
export function logFailedStart(program: string, errors: string): void {
  append(`Failure during starting ${program}\n${errors.trim().replace(/^/gm, "  ")}`);
}

function append(entry: string): void {
  const text = `${new Date().toISOString()} ${entry}\n`;
  if (!logPath) return console.error(text);
  try {
    Deno.writeTextFileSync(logPath, text, { append: true, mode: 0o600 });
    if (Deno.statSync(logPath).size <= MAX_LOG_BYTES) return;
    // Not renamed, as standard error may be this very file.
    Deno.copyFileSync(logPath, `${logPath}.old`);
    Deno.truncateSync(logPath);
  } catch {
    // There is nowhere left to say so.
  }
}

/** Logs a rejection that nothing handles, which would otherwise end the process. */
export function surviveRejections(during: string): void {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    logFault(during, event.reason);
  });
}
