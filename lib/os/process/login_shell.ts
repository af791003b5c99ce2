import { basename } from "node:path";
import type { Clock } from "../../base/async/clock.ts";
import { type Environment, system } from "../platform/system.ts";
import { run } from "./run.ts";

const SHELL_TIMEOUT_MS = 8000;
const MAX_SHELL_OUTPUT_BYTES = 4 * 1024 * 1024;
const FRESH_MS = 60_000;

export interface Login {
  env: Environment;
  shell: string;
  /** False when the shell gave no answer, so that `env` is only the starter's. */
  answered: boolean;
}

/** The environment that the user gets in a new terminal, which a desktop launch does not have. */
export class LoginShell {
  #current?: Promise<Login>;
  #readAt = 0;

  constructor(readonly starter: Environment, private clock: Clock) {}

  /** Answers from the last reading, and renews a stale one for next time. */
  get(): Promise<Login> {
    if (!this.#current) return this.reread();
    if (this.clock.now() - this.#readAt > FRESH_MS) {
      this.#readAt = this.clock.now();
      this.#read().then((login) => {
        if (login.answered) this.#current = Promise.resolve(login);
      });
    }
    return this.#current;
  }

  reread(): Promise<Login> {
    this.#readAt = this.clock.now();
    return this.#current = this.#read();
  }

  async #read(): Promise<Login> {
    const shell = this.starter.SHELL || system.defaultShell;
    const name = basename(shell);
    // csh takes -l only alone.
    let env = await capture(shell, name.endsWith("csh") ? ["-i"] : ["-l", "-i"], this.starter);
    // A login bash reads .bashrc only if the profile says so.
    if (env && name === "bash") {
      const interactive = await capture(shell, ["-i"], env);
      if (!interactive) return { env: this.#withStarterPath(env), shell, answered: false };
      env = interactive;
    }
    return { env: this.#withStarterPath(env ?? this.starter), shell, answered: env !== null };
  }

  /** A system profile may replace PATH outright. */
  #withStarterPath(env: Environment): Environment {
    const folders = `${env.PATH ?? ""}:${this.starter.PATH ?? ""}`.split(":").filter(Boolean);
    return { ...env, PATH: [...new Set(folders)].join(":") };
  }
}

async function capture(
  shell: string,
  flags: string[],
  env: Environment,
): Promise<Environment | null> {
  // Start-up files may print anything, before or after.
  const fence = crypto.randomUUID();
  const { stdout } = await run(shell, {
    args: [...flags, "-c", `/usr/bin/printf ${fence}; /usr/bin/env -0; /usr/bin/printf ${fence}`],
    cwd: env.HOME ?? "/",
    env,
    timeoutMs: SHELL_TIMEOUT_MS,
    maxBytes: MAX_SHELL_OUTPUT_BYTES,
    isComplete: (output) => output.includes(`\0${fence}`),
  });
  const parts = stdout.toString().split(fence);
  if (parts.length < 3) return null;
  const entries = parts.at(-2)!.split("\0").map((entry) => entry.match(/^([^=]+)=(.*)$/s));
  return Object.fromEntries(entries.flatMap((match) => match ? [[match[1], match[2]]] : []));
}
