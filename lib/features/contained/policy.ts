/** What a contained agent's commands may reach. */
import { dirname } from "node:path";
import { PORTS_EACH } from "../../base/limits.ts";
import { isWithinAny, realPath } from "../../base/paths.ts";
import { type Fixed, type Policy, readingPolicy, type Room } from "../../core/sandbox/policy.ts";
import { pathFolders } from "../../core/sandbox/toolchains.ts";
import type { Home } from "../../os/home.ts";
import { LIBRARY } from "../../os/install/layout.ts";
import type { Environment } from "../../os/platform/system.ts";
import {
  certificateFiles,
  containedEnvironment,
  PASSED_INSIDE,
} from "../../os/process/contained_environment.ts";
import { withoutVariables } from "../../os/process/environment.ts";
import { NOTICE } from "./network/link_protocol.ts";

/** What git needs inside. `pointer.file` is shown in place of the worktree's `.git`. */
export interface GitGrants {
  read: string[];
  write: string[];
  bin?: string;
  pointer?: { path: string; file: string };
  /** No command may run before it resolves. */
  ready?: Promise<unknown>;
}

/** Real paths. No command reaches `folder`, but for `shown` in it. */
export interface RoomFolders {
  folder: string;
  shown: string;
  home: string;
  temp: string;
}

export interface PolicyFacts {
  agent: { id: string; worktree: string; folder: string; port: number };
  /** What a terminal of the agent's would get outside. */
  env: Environment;
  /** The names of those variables with which the CLI signs in. */
  signIn: string[];
  pondHome: Home;
  /** The folder that holds `pond`. */
  bin: string;
  folders: RoomFolders;
  alsoRead: string[];
  fixed: Fixed[];
  git: GitGrants;
  network: Pick<Room, "holder" | "etc"> & { proxy: { port: number; password: string } };
}

export function containedPolicy(facts: PolicyFacts): Policy {
  const { agent, pondHome, bin, folders, git, network: { holder, etc, proxy } } = facts;
  const { worktree } = agent;
  const env = withoutVariables(facts.env, facts.signIn);
  const library = `${dirname(bin)}/${LIBRARY}`;
  const base = readingPolicy({
    project: worktree,
    gitFolder: null,
    home: realPath(env.HOME) ?? env.HOME,
    pondHome: Deno.realPathSync(pondHome.root),
    pondParts: [pondHome.worktrees, pondHome.archive, pondHome.agents, pondHome.contained]
      .flatMap((path) => realPath(path) ?? []),
    worktrees: realPath(pondHome.worktrees) ?? pondHome.worktrees,
    login: env,
    alsoRead: [...facts.alsoRead, ...certificateFiles(env), `${bin}/pond`, library],
  });
  const read = [...base.read, folders.shown, ...git.read];
  const { pointer } = git;
  return {
    ...base,
    read,
    write: [worktree, folders.home, folders.temp, ...git.write],
    fixed: facts.fixed.map((one) =>
      one.path === pointer?.path ? { ...one, from: pointer.file } : one
    ),
    room: {
      temp: folders.temp,
      socket: pondHome.socket,
      holder,
      etc,
      ports: [proxy.port, ...Array.from({ length: PORTS_EACH }, (_, index) => agent.port + index)],
      notice: `${folders.folder}/${NOTICE}`,
      wait: `${folders.folder}/wait`,
      passed: PASSED_INSIDE,
    },
    env: containedEnvironment(env, {
      ...agent,
      tools: base.env,
      isShown: (path) => isWithinAny(realPath(path) ?? path, read),
      path: [...(git.bin && holder === null ? [git.bin] : []), ...pathFolders(env), bin],
      home: folders.home,
      temp: holder === null ? folders.temp : "/tmp",
      pondHome: pondHome.root,
      proxy: `http://pond:${proxy.password}@127.0.0.1:${proxy.port}`,
      hasOwnLoopback: holder !== null,
    }),
  };
}
