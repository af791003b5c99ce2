import { dirname } from "node:path";
import type { Agent } from "../../../lib/ipc/protocol.ts";
import { run } from "../run.ts";
import type { Host } from "./host.ts";
import type { Workload } from "./workload.ts";

/** The daemon of the install in `dist`, with a home, a Pond folder and a repository of its own. */
export async function startPond(
  workload: Workload,
  dist: string,
): Promise<
  Host & { repo: string; git(...args: string[]): Promise<string>; newAgent(): Promise<Agent> }
> {
  const home = Deno.makeTempDirSync({ dir: workload.folder });
  const repo = `${home}/repo`;
  const bin = dirname(workload.program);
  const env = {
    HOME: home,
    POND_HOME: `${home}/pond`,
    SHELL: "/bin/sh",
    PATH: `${bin}:${Deno.env.get("PATH")}`,
  };
  // The system's profile may put a real claude first.
  Deno.writeTextFileSync(`${home}/.profile`, `PATH="${bin}:$PATH"\n`);
  await run("git", ["init", "--quiet", repo], env);
  const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const git = (...args: string[]) => run("/usr/bin/git", ["-C", repo, ...author, ...args], env);
  await git("commit", "--allow-empty", "--message", "Start");

  const pond = (...args: string[]): Promise<string> => run(`${dist}/bin/pond`, args, env);
  const newAgent = async () =>
    JSON.parse(await pond("new", "--json", "--repo", repo, "--title", "bench"));
  return {
    repo,
    git,
    newAgent,
    open: async () => void await newAgent(),
    pid: async () => JSON.parse(await pond("daemon", "status", "--json")).pid,
    [Symbol.asyncDispose]: async () => void await pond("daemon", "stop"),
  };
}
