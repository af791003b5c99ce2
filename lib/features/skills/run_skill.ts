import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import process from "node:process";
import { someOf } from "../../base/text/some_of.ts";
import { visible } from "../../base/text/visible.ts";
import { probeSandbox } from "../../core/sandbox/probe.ts";
import { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { Home } from "../../os/home.ts";
import type { Environment } from "../../os/platform/system.ts";
import { print } from "../../os/process/own.ts";
import { noSandbox } from "./refusals.ts";
import { closeSandbox, openSandbox, type Sandbox, shownSecrets } from "./sandbox.ts";
import { loadSkill } from "./store.ts";

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * `pond skill run`: one command in a skill's sandbox, on this process's own standard streams.
 * Returns its exit code, or 128 plus the signal that ended it. It never runs with no sandbox.
 */
export async function runSkill(
  name: string,
  command: string[],
  { home, project, login }: { home: Home; project: string; login: Environment },
): Promise<number> {
  const skill = await loadSkill(home, name);
  const { backEnd, advice } = await probeSandbox(login, home.skillWork);
  if (!backEnd) throw noSandbox(advice);
  // No CLI's file tools take part, and the command itself cannot write to the project.
  const steering = new SteeringFiles([]);
  const sandbox = await openSandbox(skill, { home, project, login, backEnd, steering });
  try {
    const shown = shownSecrets(sandbox);
    if (shown.length > 0) {
      const warning = `${backEnd.name} cannot hide these from the command: ${
        someOf(shown.map(visible))
      }.`;
      print(Deno.stderr, `pond: ${warning} bubblewrap can.`);
    }
    return await runAttached(sandbox, command);
  } finally {
    await closeSandbox(sandbox);
  }
}

export async function runAttached(
  { backEnd, enter, project }: Sandbox,
  command: string[],
): Promise<number> {
  // nono does not stop a command from typing into a terminal that it holds, so it gets pipes.
  const stdio = [Deno.stdin, Deno.stdout, Deno.stderr].map((stream) =>
    backEnd?.name === "nono" && stream.isTerminal() ? "pipe" : "inherit"
  );
  const child = spawn(enter!, ["", ...command], { cwd: project, env: {}, stdio });
  if (child.stdin) process.stdin.pipe(child.stdin.on("error", () => {}));
  child.stdout?.pipe(process.stdout);
  child.stderr?.pipe(process.stderr);
  const listeners = PASSED_ON.map((signal) => ({ signal, pass: () => void child.kill(signal) }));
  for (const { signal, pass } of listeners) Deno.addSignalListener(signal, pass);
  try {
    const [code, signal] = await once(child, "close");
    return code ?? 128 + constants.signals[signal as keyof typeof constants.signals];
  } finally {
    for (const { signal, pass } of listeners) Deno.removeSignalListener(signal, pass);
    if (child.stdin) process.stdin.destroy();
  }
}
