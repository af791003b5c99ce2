import type { Buffer } from "node:buffer";
import { basename } from "node:path";
import type { Clock } from "../../base/async/clock.ts";
import { type Environment, system } from "../platform/system.ts";
import { IN_MULTIPLEXER, withoutMultiplexer } from "./environment.ts";
import { findProgram, isProgram } from "./find_program.ts";
import { leaveFolder } from "./folder_tools.ts";
import { run } from "./run.ts";
import {
  type Answer,
  type Ask,
  MAX_REPORT_BYTES,
  type Question,
  REPORT_COMMAND,
  REPORT_OSC,
  reportIn,
  takesCommand,
} from "./shell_report.ts";
import { stampOf, startUpFiles } from "./start_up_files.ts";

const SHELL_TIMEOUT_MS = 8000;
const FALLBACK_TIMEOUT_MS = 3000;
const MAX_HANDOVERS = 3;
const FRESH_MS = 60_000;
const JUST_NOW_MS = 1000;

export interface Login {
  env: Environment;
  shell: string;
  /** Why `env` may lack something: the start-up files wait on a terminal, or never finish. */
  gap: "asks" | "unfinished" | null;
}

/** What only the daemon can do, since it takes FFI. */
interface Means {
  askOnTerminal?: Ask;
  /** The shell that the user database names. */
  accountShell?(): string;
}

/** `env` is as far as the start-up files came. */
type Reading = { env: Environment; end: "answers" | "exits" | "waits" };

interface Known {
  login: Login;
  /** The start-up files, each as it was for this reading. */
  stamps: [path: string, stamp: string][];
}

/** The environment that the user gets in a new terminal, which a desktop launch does not have. */
export class LoginShell {
  #current?: Promise<Known>;
  /** The files that changed while the last reading ran. */
  #changedMeanwhile = new Set<string>();
  #readAt = 0;
  #failedAt = -Infinity;

  constructor(readonly starter: Environment, private clock: Clock, private means: Means = {}) {}

  /**
   * Answers from the last reading, unless a start-up file has changed since. A stale reading is
   * renewed for next time, since those files can depend on anything.
   */
  async get(): Promise<Login> {
    const current = this.#current;
    if (!current) return this.reread();
    const { login, stamps } = await current;
    if (this.#current !== current) return (await this.#current!).login;
    if (stamps.some(([path, stamp]) => stampOf(path) !== stamp)) return this.#replace();
    if (this.clock.now() - this.#readAt > FRESH_MS) {
      this.#readAt = this.clock.now();
      this.#read().then((known) => {
        if (known.login.gap === "unfinished" || this.#current !== current) return;
        this.#current = Promise.resolve(known);
      });
    }
    return login;
  }

  async reread(): Promise<Login> {
    const hasJustFailed = this.#current && this.clock.now() - this.#failedAt < JUST_NOW_MS;
    return hasJustFailed ? (await this.#current!).login : this.#replace();
  }

  async #replace(): Promise<Login> {
    this.#readAt = this.clock.now();
    return (await (this.#current = this.#read())).login;
  }

  async #read(): Promise<Known> {
    const before = new Map(startUpFiles(this.starter).map((path) => [path, stampOf(path)]));
    const login = await this.#ask();
    const after = new Map(
      [...before.keys(), ...startUpFiles(login.env)].map((path) => [path, stampOf(path)]),
    );
    const changed = new Set(
      [...before.keys()].filter((path) => before.get(path) !== after.get(path)),
    );
    // Once may be an edit that came too late. Twice, the start-up files write it themselves.
    for (const path of changed) {
      if (this.#changedMeanwhile.has(path)) after.delete(path);
      else after.set(path, before.get(path)!);
    }
    this.#changedMeanwhile = changed;
    return { login, stamps: [...after] };
  }

  async #ask(): Promise<Login> {
    const shell = this.#shell();
    const starter = { ...await leaveFolder(this.starter), SHELL: shell };
    const { env, gap } = await readShell(shell, starter, this.means.askOnTerminal);
    if (gap === "unfinished") this.#failedAt = this.clock.now();
    // A system profile may replace PATH outright.
    const PATH = [...new Set([...pathOf(env), ...pathOf(starter)])].join(":");
    return { env: { ...env, PATH }, shell, gap };
  }

  #shell(): string {
    const usable = (name = "") => {
      const path = name.startsWith("/") ? name : findProgram(name, this.starter);
      return path && isProgram(path) && !/\/(nologin|false)$/.test(path) ? path : undefined;
    };
    return usable(this.starter.SHELL) ?? usable(this.means.accountShell?.()) ??
      usable(system.defaultShell) ?? "/bin/sh";
  }
}

/**
 * Start-up files may need a terminal. On one they could also attach to the user's tmux, so there
 * the shell is told that it is inside tmux already. A reading with no terminal adds what they set
 * only outside it.
 */
async function readShell(
  shell: string,
  env: Environment,
  askOnTerminal?: Ask,
): Promise<Omit<Login, "shell">> {
  const inside = { ...env, ...IN_MULTIPLEXER };
  const [terminal, piped] = await Promise.all([
    askOnTerminal && follow(askOnTerminal, shell, inside),
    follow(askPiped, shell, env),
  ]);
  if (terminal?.end === "answers") {
    const outside = piped.end === "answers" ? piped.env : {};
    const path = pathOf(terminal.env);
    const PATH = [...pathOf(outside).filter((folder) => !path.includes(folder)), ...path].join(":");
    return { env: withoutMultiplexer({ ...outside, ...terminal.env, PATH }), gap: null };
  }
  const gap = terminal?.end === "waits" ? "asks" : null;
  if (piped.end === "answers") return { env: piped.env, gap };

  // Whatever takes the shell's place finds the command on its input. Failing that, the profile alone.
  const question = { shell, env: { ...inside, TERM: "screen" }, timeoutMs: FALLBACK_TIMEOUT_MS };
  const [fed, profile] = await Promise.all([
    piped.end === "exits"
      ? follow((asked) => askPiped(asked, { isFed: true }), shell, question.env)
      : null,
    askPiped({ ...question, flags: ["-l"] }),
  ]);
  if (fed?.end === "answers") return { env: withoutMultiplexer(fed.env), gap };
  const known = {
    ...piped.env,
    ...terminal?.env,
    ...(typeof profile === "string" ? {} : profile.env),
  };
  return { env: withoutMultiplexer(known), gap: "unfinished" };
}

/** Goes through the start-up files of a login shell, and of each shell that they hand over to. */
async function follow(ask: Ask, shell: string, env: Environment): Promise<Reading> {
  let next: Pick<Question, "shell" | "flags"> | undefined = { shell, flags: ["-l", "-i"] };
  for (let step = 0; next; step++) {
    if (step > MAX_HANDOVERS) return { env, end: "exits" };
    const answer = await ask({ ...next, env, timeoutMs: SHELL_TIMEOUT_MS });
    if (typeof answer === "string") return { env, end: answer };
    ({ env, next } = answer);
    // A login bash reads .bashrc only if the profile says so.
    if (step === 0 && basename(shell) === "bash") next ??= { shell, flags: ["-i"] };
  }
  return { env, end: "answers" };
}

async function askPiped(
  { shell, flags, env, timeoutMs }: Question,
  { isFed = false } = {},
): Promise<Answer> {
  const read = (output: Buffer) => {
    const sequences = output.toString().matchAll(
      new RegExp(`\x1b]${REPORT_OSC};([^\x07]*)\x07`, "g"),
    );
    return reportIn([...sequences].map(([, payload]) => payload));
  };
  const { end, stdout } = await run(shell, {
    // csh takes -l only alone, and Elvish does not know it.
    args: takesCommand(shell)
      ? [...flags, "-c", REPORT_COMMAND]
      : shell.endsWith("csh")
      ? ["-l"]
      : [],
    input: isFed || !takesCommand(shell) ? `${REPORT_COMMAND}\n` : "",
    cwd: env.HOME ?? "/",
    env,
    timeoutMs,
    maxBytes: MAX_REPORT_BYTES,
    isComplete: (output) => output.includes(`${REPORT_OSC};.\x07`),
  });
  const reported = read(stdout);
  return reported ? { env: reported } : end === "timeout" ? "waits" : "exits";
}

function pathOf(env: Environment): string[] {
  return (env.PATH ?? "").split(":").filter(Boolean);
}
