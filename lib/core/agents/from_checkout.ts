/** What the owner has in their checkout beside its commits: their shell's environment, and files. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { someOf } from "../../base/text/some_of.ts";
import type { Environment } from "../../os/platform/system.ts";
import { withoutVariables } from "../../os/process/environment.ts";
import { type Entered, enterFolder, FOLDER_TOOL_SECONDS } from "../../os/process/folder_tools.ts";
import type { Login } from "../../os/process/login_shell.ts";
import { movedEnvironment } from "../../os/process/moved_environment.ts";
import { secretNames } from "../../os/process/secret_variables.ts";
import type { Git } from "../git/git.ts";
import { copyPersonalFiles } from "../worktrees/personal_files.ts";
import type { Agent } from "./agent.ts";
import type { Checkout } from "./agent_cli.ts";
import type { LifecycleHost } from "./host.ts";

const GAPS: Record<NonNullable<Login["gap"]>, string> = {
  asks:
    "Your shell's start-up files wait for input on a terminal, so Pond read them without one. The agent lacks anything that they set only there.",
  unfinished:
    "Your shell's start-up files did not finish, so the agent may lack variables that they set. See that they neither wait nor exit, then restart the agent.",
};

const FAILURES: Record<Entered["failed"][number], string> = {
  direnv:
    `The agent lacks what your checkout's .envrc sets: it is not allowed, fails, or takes over ${FOLDER_TOOL_SECONDS} seconds. Read it, run \`direnv allow\` there, and restart the agent.`,
  mise:
    `The agent lacks what mise sets in your checkout: its configuration is not trusted, fails, or takes over ${FOLDER_TOOL_SECONDS} seconds. Run \`mise env\` there to see why, and restart the agent.`,
};

export type EnvironmentHost = Pick<LifecycleHost, "loginShell" | "projects" | "settings">;

export interface AgentLogin {
  /** As in the checkout. Pond finds the programs that it runs itself only through this. */
  login: Login;
  /** For a terminal that opens now: the same, with paths into the checkout leading into the worktree. */
  env(): Environment;
  /** The secret-looking variables that `env` leaves out. */
  withheld: string[];
}

/** direnv and mise run in the checkout, so no file of the agent's runs and nothing is newly allowed. */
export async function loginOf(
  host: EnvironmentHost,
  agent: Agent,
  project?: Git,
): Promise<AgentLogin> {
  const [login] = await Promise.all([host.loginShell.get(), host.settings.ready]);
  if (login.gap) agent.warn(GAPS[login.gap]);
  if (isStrangers(host, agent) || !existsSync(agent.record.repo)) {
    const withheld = withheldFrom(host, agent, login.env);
    return { login, withheld, env: () => withoutVariables(login.env, withheld) };
  }
  // A shell must open even when git fails, to mend that.
  const git = project ?? await host.projects.of(agent).catch(() => null);
  const checkout = git?.folder ?? agent.record.repo;
  const { env, failed } = await enterFolder(startFolderIn(checkout, agent), login.env);
  for (const name of failed) agent.warn(FAILURES[name]);
  return {
    login: { ...login, env },
    withheld: [],
    env: () => movedEnvironment(env, { before: login.env, from: checkout, to: agent.worktree }),
  };
}

/** Someone else's task or code gets the shell's secrets only together with the owner's setup. */
function withheldFrom({ settings }: EnvironmentHost, agent: Agent, env: Environment): string[] {
  const lacksSetup = settings.isKeptManual(agent.id) && !settings.hasTaskSetup(agent.id);
  if (!agent.record.isForeign && !lacksSetup) return [];
  const needed = agent.cli.signInVariables(env);
  return secretNames(env).filter((name) => !needed.includes(name));
}

/** For a start: brings the owner's files for the CLI up to date in the worktree, and reads the rest. */
export async function fromCheckout(
  host: EnvironmentHost,
  agent: Agent,
  { project, worktree }: { project: Git; worktree: Git },
): Promise<AgentLogin & { checkout: Checkout | null }> {
  const login = await loginOf(host, agent, project);
  const top = project.folder;
  const isOwn = !isStrangers(host, agent);
  if (!isOwn) {
    agent.warn(
      "This is someone else's task or code, so the agent gets none of your private instructions, settings or MCP servers for this project, and nothing from direnv or mise.",
    );
  }
  if (login.withheld.length > 0) {
    agent.warn(
      `The agent goes without these variables of your shell, which look like secrets: ${
        someOf(login.withheld)
      }.`,
    );
  }
  if (agent.record.adopted) return { ...login, checkout: null };
  const lacking = isOwn ? await copyPersonalFiles(project, worktree, agent.cli.isPersonal) : [];
  const folder = startFolderIn(top, agent);
  return { ...login, checkout: { top, folder, worktree: agent.worktree, lacking } };
}

export function isStrangers({ settings }: Pick<LifecycleHost, "settings">, agent: Agent): boolean {
  return agent.record.isForeign === 1 || settings.isKeptManual(agent.id);
}

/** The folder of the checkout that matches the one in which the agent starts. */
function startFolderIn(checkout: string, agent: Agent): string {
  const folder = join(checkout, agent.record.subfolder ?? "");
  return existsSync(folder) ? folder : checkout;
}
