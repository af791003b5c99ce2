import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Home } from "../home.ts";
import type { Environment } from "../platform/system.ts";
import { Refusal } from "../refusals.ts";
import { loadSkill } from "../skills/store.ts";
import { probeSandbox } from "./probe.ts";
import { closeSandbox, openSandbox } from "./sandbox.ts";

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
  const { backEnd } = await probeSandbox(login, `${home.root}/skill-work`);
  if (!backEnd) throw new Refusal("no-sandbox");
  const sandbox = await openSandbox(skill, { home, project, login, backEnd });
  const child = spawn(sandbox.enter!, ["", ...command], {
    cwd: sandbox.project,
    env: {},
    stdio: "inherit",
  });
  const listeners = PASSED_ON.map((signal) => ({ signal, pass: () => void child.kill(signal) }));
  for (const { signal, pass } of listeners) Deno.addSignalListener(signal, pass);
  try {
    const [code, signal] = await once(child, "exit");
    return code ?? 128 + constants.signals[signal as keyof typeof constants.signals];
  } finally {
    for (const { signal, pass } of listeners) Deno.removeSignalListener(signal, pass);
    await closeSandbox(sandbox);
  }
}
