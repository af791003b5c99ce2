/** What the shell wrapper and each sandbox add to a command. docs/performance.md describes the method. */
import { switchSession, writeSandboxFiles } from "../../lib/clis/claude/confinement.ts";
import type { Confinement } from "../../lib/core/agents/agent_cli.ts";
import { findBackEnd } from "../../lib/core/sandbox/probe.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { SteeringFiles } from "../../lib/core/worktrees/steering/files.ts";
import { openSandbox } from "../../lib/features/skills/sandbox.ts";
import { describeSkill } from "../../lib/features/skills/skill.ts";
import { homeAt } from "../../lib/os/home.ts";
import { sandboxSystem } from "../../lib/os/platform/sandbox.ts";
import { quantile } from "./statistics.ts";

const RUNS = 200;

interface Case {
  title: string;
  mode: Confinement;
  command(text: string): string;
  times: number[];
}

const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "pond-bench-" }));
const [home, project, session] = ["pond", "project", "session"].map((name) => {
  Deno.mkdirSync(`${folder}/${name}`);
  return `${folder}/${name}`;
});
const login = { ...Deno.env.toObject(), SHELL: "/bin/bash", CLAUDE_CODE_SHELL_PREFIX: "" };
const bytes = new TextEncoder().encode("Nothing to do.\n");
const skill = describeSkill([{ path: "SKILL.md", bytes, executable: false }], "bench");

try {
  writeSandboxFiles(session, { login, hook: ["true"], ownServer: ["true"], mode: "off" });
  const wrapped = (text: string): string => quote(`${session}/shell`, text);
  const cases: Case[] = [
    { title: "no wrapper", mode: "off", command: (text) => text, times: [] },
    { title: "wrapper, no skill", mode: "off", command: wrapped, times: [] },
  ];
  for (const name of sandboxSystem.backEnds) {
    const backEnd = findBackEnd(name, login);
    if (!backEnd) {
      console.log(`${name} is not installed.`);
      continue;
    }
    const mode = await openSandbox(skill, {
      home: homeAt(home),
      steering: new SteeringFiles([]),
      project,
      login,
      backEnd,
    });
    cases.push({ title: name, mode, command: wrapped, times: [] });
  }

  // In turns, so that a busy moment costs every case alike.
  for (let run = 0; run < RUNS; run++) {
    for (const { title, mode, command, times } of cases) {
      const saved = `${folder}/claude-0000-cwd`;
      const args = ["-c", command(`eval true </dev/null && pwd -P >| ${saved}`)];
      switchSession(session, mode);
      const start = performance.now();
      const { success } = new Deno.Command("/bin/bash", { args, cwd: project, env: login })
        .outputSync();
      times.push(performance.now() - start);
      if (!success) throw new Error(`The command failed under "${title}".`);
      Deno.removeSync(saved);
    }
  }

  const at = ({ times }: Case, share: number): number => quantile(times, share);
  console.log(`${RUNS} runs each, in ms. ${navigator.hardwareConcurrency} cores.`);
  console.log(`${"".padEnd(20)}  median     p95   added`);
  for (const one of cases) {
    const figures = [at(one, 0.5), at(one, 0.95), at(one, 0.5) - at(cases[0], 0.5)];
    console.log(one.title.padEnd(20) + figures.map((ms) => ms.toFixed(1).padStart(8)).join(""));
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
