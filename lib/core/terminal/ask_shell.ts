import { basename } from "node:path";
import { kernel } from "../../os/platform/kernel.ts";
import { ownChild, signal } from "../../os/process/children.ts";
import { findProgram } from "../../os/process/find_program.ts";
import {
  type Answer,
  environmentFrom,
  MAX_REPORT_BYTES,
  type Question,
  REPORT_COMMAND,
  REPORT_OSC,
  reportIn,
  takesCommand,
} from "../../os/process/shell_report.ts";
import { Terminal } from "./terminal.ts";

const LOOK_MS = 100;
const SIZE = { cols: 80, rows: 24 };
const SHELL = /^-?((ba|da|z|k|mk|ya|c|tc|pw|o|y)?sh|fish|nu|elvish|xonsh)$/;

/**
 * Asks a shell for its environment on a terminal that nobody sees. Nothing is ever typed there,
 * since start-up files may have put any program in front.
 */
export async function askOnTerminal({ shell, flags, env, timeoutMs }: Question): Promise<Answer> {
  if (!takesCommand(shell)) return "exits";
  const { promise, resolve } = Promise.withResolvers<Answer>();
  const payloads: string[] = [];
  let size = 0;
  const take = (payload: string) => {
    if ((size += payload.length) > MAX_REPORT_BYTES) return resolve("exits");
    payloads.push(payload);
    const reported = reportIn(payloads);
    if (reported) resolve({ env: reported });
  };
  let terminal: Terminal;
  try {
    terminal = new Terminal({
      file: shell,
      args: [...flags, "-c", REPORT_COMMAND],
      cwd: env.HOME ?? "/",
      env,
      size: SIZE,
      osc: { [REPORT_OSC]: take },
    });
  } catch {
    return "exits";
  }
  const { pid, exited } = terminal;
  ownChild(pid, exited);
  exited.then(() => resolve("exits"));

  // A shell that only reads a script from a pipe is gone by the next look.
  let seen: number | undefined;
  const looking = setInterval(() => {
    const front = kernel.process(pid)?.foreground ?? 0;
    const handover = front > 0 ? handoverTo(front) : null;
    if (handover && front === seen) resolve(handover);
    seen = handover ? front : undefined;
  }, LOOK_MS);
  const timer = setTimeout(() => resolve("waits"), timeoutMs);

  const answer = await promise;
  clearInterval(looking);
  clearTimeout(timer);
  if (terminal.running && (typeof answer === "string" || answer.next)) {
    const front = kernel.process(pid)?.foreground ?? 0;
    for (const group of [pid, front]) if (group > 1) signal(-group, "SIGKILL");
  }
  terminal.dispose();
  return answer;
}

/** Null unless the process is a shell with neither a command nor a script, as after `exec fish`. */
function handoverTo(pid: number): Answer | null {
  const [name = "", ...flags] = kernel.argumentsOf(pid);
  if (!SHELL.test(basename(name)) || flags.some((flag) => !flag.startsWith("-"))) return null;
  const env = environmentFrom(kernel.environmentOf(pid));
  const shell = name.startsWith("/") ? name : findProgram(basename(name).replace(/^-/, ""), env);
  if (!shell || !env.PATH) return "exits";
  // Given a command, Nushell reads its configuration only as a login shell.
  const login = name.startsWith("-") || basename(name) === "nu" ? ["-l"] : [];
  return { env, next: { shell, flags: [...new Set([...flags, ...login, "-i"])] } };
}
