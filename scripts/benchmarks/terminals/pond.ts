import { cpSync } from "node:fs";
import { dirname } from "node:path";
import { executable } from "../../../lib/os/install/layout.ts";
import type { Agent } from "../../../lib/apps/daemon/api.ts";
import type { Environment } from "../../../lib/os/platform/system.ts";
import { quote } from "../../../lib/core/sandbox/shell.ts";
import { INSTALL } from "../../../tests/support/install.ts";
import { run } from "../run.ts";
import type { Host } from "./host.ts";
import type { Workload } from "./workload.ts";

export interface Pond extends Host {
  repo: string;
  env: Environment;
  git(...args: string[]): Promise<string>;
  pond(...args: string[]): Promise<string>;
  newAgent(): Promise<Agent>;
}

/**
 * The built daemon, with a home, a Pond folder and a repository of its own. Without a `desktop`,
 * it runs from a copy of the install whose window is typing_window.ts.
 */
export async function startPond(workload: Workload, desktop?: Environment): Promise<Pond> {
  const home = Deno.makeTempDirSync({ dir: workload.folder });
  const repo = `${home}/repo`;
  const bin = dirname(workload.program);
  const install = desktop ? INSTALL : installWithTypist(workload, `${home}/install`);
  const env = {
    HOME: home,
    POND_HOME: `${home}/pond`,
    SHELL: "/bin/sh",
    PATH: `${bin}:${Deno.env.get("PATH")}`,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`,
    ...desktop ?? { DISPLAY: "unused" },
  };
  // The system's profile may put a real claude first.
  Deno.writeTextFileSync(`${home}/.profile`, `PATH="${bin}:$PATH"\n`);
  await run("git", ["init", "--quiet", repo], env);
  const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const git = (...args: string[]) => run("/usr/bin/git", ["-C", repo, ...author, ...args], env);
  await git("commit", "--allow-empty", "--message", "Start");

  const pond = (...args: string[]): Promise<string> => run(executable(install, "pond"), args, env);
  const newAgent = async () =>
    JSON.parse(await pond("new", "--json", "--repo", repo, "--title", "bench"));
  return {
    repo,
    env,
    git,
    pond,
    newAgent,
    open: async () => void await newAgent(),
    pid: async () => JSON.parse(await pond("daemon", "status", "--json")).pid,
    timeEchoes: async () => JSON.parse(await workload.resultOf(pond())),
    async [Symbol.asyncDispose]() {
      await pond("daemon", "stop");
      Deno.removeSync(home, { recursive: true });
    },
  };
}

function installWithTypist(workload: Workload, root: string): string {
  cpSync(INSTALL, root, { recursive: true });
  const typist = `${import.meta.dirname}/typing_window.ts`;
  const command = quote(Deno.execPath(), "run", "-A", "--no-config", typist, workload.result);
  Deno.writeTextFileSync(
    executable(root, "pond-app"),
    `#!/bin/sh\nDENO_NO_UPDATE_CHECK=1 exec ${command}\n`,
  );
  return root;
}
