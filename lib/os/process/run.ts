import { Buffer } from "node:buffer";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Refusal } from "../../base/refusal.ts";
import { troubleIn, troubleOf } from "../../base/trouble.ts";
import { type Environment, system } from "../platform/system.ts";
import { refusal } from "../refusals.ts";
import { ownChild, signal } from "./children.ts";
import { isProgram } from "./find_program.ts";

interface RunOptions {
  args: string[];
  cwd: string;
  env: Environment;
  timeoutMs: number;
  maxBytes: number;
  input?: string | Uint8Array;
  /** For a server that ends with its input: that stays open until the wait is over. */
  holdsInput?: boolean;
  /** Ends the wait early, for a program whose background jobs may keep its output open. */
  isComplete?: (stdout: Buffer) => boolean;
  /** For the same kind of program: its output ends soon after it does. */
  leavesJobs?: boolean;
  /** Asks the program, and all in its group, to end. */
  signal?: AbortSignal;
}

export interface Ran {
  /** The exit code, or why there is none. */
  end: number | "not-started" | "timeout" | "too-large" | "complete";
  stdout: Buffer;
  stderr: string;
  /** Set when it failed for what the computer lacks. Its failure then answers no question. */
  trouble: Refusal | null;
}

const LAST_OUTPUT_MS = 1000;
const MAX_STDERR_LENGTH = 16 * 1024;
/** What git passes on from a server is about that computer. */
const FROM_ELSEWHERE = /^remote: .*/gm;

/** Runs a program with no terminal, in a session of its own, which is killed past a limit. */
export function run(program: string, options: RunOptions): Promise<Ran> {
  const { timeoutMs, maxBytes, input, isComplete } = options;
  return new Promise<Ran>((resolve, reject) => {
    const child = spawnInSession(program, options);
    child.on("error", reject);
    if (child.pid === undefined) return;
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    const finish = (end: Ran["end"]) => {
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", stop);
      if (end === "timeout" || end === "too-large") {
        // It may not lead its group yet.
        child.kill("SIGKILL");
        signal(-child.pid!, "SIGKILL");
      }
      for (const stream of child.stdio) stream?.destroy();
      const trouble = end === 0 ? null : troubleIn(stderr.replace(FROM_ELSEWHERE, ""));
      resolve({ end, stdout: Buffer.concat(chunks), stderr, trouble });
    };
    let timer = setTimeout(() => finish("timeout"), timeoutMs);
    const stop = () => signal(-child.pid!, "SIGTERM");
    options.signal?.addEventListener("abort", stop);
    child.on("exit", (code) => {
      if (!options.leavesJobs) return;
      clearTimeout(timer);
      // After a stall, timers come before the output that is waiting.
      timer = setTimeout(() => timer = setTimeout(() => finish(code ?? -1), 10), LAST_OUTPUT_MS);
    });
    ownChild(child.pid, new Promise((exited) => child.on("exit", exited)));
    child.on("close", (code) => finish(code ?? -1));
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) finish("too-large");
      else if (isComplete?.(Buffer.concat(chunks))) finish("complete");
    });
    child.stderr.on("data", (chunk) => stderr = (stderr + chunk).slice(-MAX_STDERR_LENGTH));
    // A program need not read its input.
    child.stdin.on("error", () => {});
    if (options.holdsInput) child.stdin.write(input ?? "");
    else child.stdin.end(input);
  }).catch((error) => ({
    end: "not-started",
    stdout: Buffer.of(),
    stderr: "",
    trouble: troubleOf(error) ?? (existsSync(options.cwd) ? null : refusal("no-folder")),
  }));
}

/**
 * Deno forks for `detached`, which stalls this process for longer the more memory it has. Without
 * that it uses posix_spawn, which takes the same time at any size.
 */
function spawnInSession(
  program: string,
  { args, cwd, env }: RunOptions,
): ChildProcessWithoutNullStreams {
  const { setsid } = system;
  return setsid && isProgram(setsid) && isProgram(program)
    ? spawn(setsid, [program, ...args], { cwd, env })
    : spawn(program, args, { cwd, env, detached: true });
}
