/** Codex runs itself inside a sandbox, so its own files must show there. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { realPath } from "../../base/paths.ts";
import type { Installed } from "../../core/agents/agent_cli.ts";
import { run } from "../../os/process/run.ts";

const LIMITS = { timeoutMs: 30_000, maxBytes: 64 * 1024 };
/** Codex links apply_patch to itself. */
const WHERE = 'readlink "$(command -v apply_patch)"';

/** The package that holds a program, or else the program alone. */
function packageOf(program: string): string {
  const real = realPath(program) ?? program;
  const [scope] = real.match(/^.*\/@openai(?=\/codex)/) ?? [];
  const root = dirname(dirname(real));
  return scope ?? (existsSync(`${root}/codex-package.json`) ? root : real);
}

/** As far as the program that Pond starts shows where they are. */
export function ownFiles({ program, login }: Installed): string[] {
  return [packageOf(program), `${login.env.HOME}/.agents/skills`];
}

/** The program may be a wrapper or a version manager's shim, so this asks what it starts in `cwd`. */
export async function startedFiles({ program, login }: Installed, cwd: string): Promise<string[]> {
  if (existsSync(`${packageOf(program)}/codex-package.json`)) return [];
  const args = ["sandbox", "-P", ":read-only", "--cd", "/", "--", "/bin/sh", "-c", WHERE];
  const { stdout } = await run(program, { ...LIMITS, args, cwd, env: login.env });
  const path = stdout.toString().trimEnd().split("\n").at(-1)!;
  return path.startsWith("/") ? [packageOf(path)] : [];
}
