/** Sets out the folders for one use of a skill in one project, and the way into its sandbox. */
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { discard, lstat, smallText } from "../../base/files.ts";
import { realPath } from "../../base/paths.ts";
import { Refusal } from "../../base/refusal.ts";
import { Git } from "../../core/git/git.ts";
import { type BackEnd, hidesSecrets, writeEnter } from "../../core/sandbox/enter.ts";
import { makePolicy, type Policy } from "../../core/sandbox/policy.ts";
import { findSecrets } from "../../core/sandbox/secrets.ts";
import { pathFolders } from "../../core/sandbox/toolchains.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { Home } from "../../os/home.ts";
import type { Environment } from "../../os/platform/system.ts";
import { hashBundle, placeBundle, readBundle } from "./bundle.ts";
import { workFolders } from "./folders.ts";
import { refusal } from "./refusals.ts";
import type { Skill } from "./skill.ts";

/** Plain data, with real paths. */
export interface Sandbox {
  /** Null when the owner chose to go on with no kernel sandbox, and then so is `enter`. */
  backEnd: BackEnd | null;
  /** See `writeEnter`. */
  enter: string | null;
  project: string;
  /** A copy of the skill, made from the bytes that were hashed. */
  bundle: string;
  /** Lasts from one use to the next. */
  workspace: string;
  temp: string;
  /** Holds `temp`, and files of Pond's that no sandboxed command can reach. */
  folder: string;
  credentials: string[];
  /** See `SteeringFiles.guardedPaths`. */
  guarded: string[];
  policy: Policy;
  /** See `findSecrets`. */
  gitFolder: string | null;
  checkout: string;
}

interface SandboxOptions {
  home: Home;
  steering: SteeringFiles;
  project: string;
  login: Environment;
  backEnd: BackEnd | null;
  /** The owner's checkout of the repository, where that is known. */
  checkout?: string;
  /** More for commands to read. */
  alsoRead?: string[];
}

export async function openSandbox(skill: Skill, options: SandboxOptions): Promise<Sandbox> {
  const { home, login, backEnd, alsoRead = [] } = options;
  const project = realPath(options.project);
  if (!project) throw refusal("no-folder");
  if (!login.HOME?.startsWith("/")) throw refusal("home-unusable", "HOME is not set.");
  const { root, workspace } = workFolders(home, { project, name: skill.info.name });
  // Scripts take the skill's name from its folder.
  const bundle = `${root}/${skill.info.hash.slice(0, 12)}/${skill.info.name}`;
  const folder = `${root}/use-${crypto.randomUUID().slice(0, 8)}`;
  const temp = `${folder}/tmp`;
  const git = await gitFacts(project, login);
  const policy = makePolicy({
    ...{ project, bundle, workspace, temp, login, alsoRead },
    gitFolder: git.folder,
    home: realPath(login.HOME) ?? login.HOME,
    pondHome: Deno.realPathSync(home.root),
    pondParts: [home.worktrees, home.archive, home.agents, home.skills, home.skillWork]
      .flatMap((path) => realPath(path) ?? []),
    worktrees: realPath(home.worktrees) ?? home.worktrees,
  });
  policy.sharesHereDocuments = true;

  for (const path of [workspace, temp]) await Deno.mkdir(path, { recursive: true, mode: 0o700 });
  // A link left in place of one of these would move its grant somewhere else.
  if (realPath(workspace) !== workspace) throw refusal("sandbox-workspace");
  await placeVerified(skill, bundle);
  // `temp` is its home, so `git status` there leaves out what the user's own does.
  await Deno.mkdir(`${temp}/.config/git`, { recursive: true });
  await Deno.writeTextFile(`${temp}/.config/git/ignore`, git.ignored);

  const checkout = options.checkout ?? (git.folder ? dirname(git.folder) : project);
  const programs = [...git.hooks, ...pathFolders(login), ...(backEnd ? [backEnd.program] : [])];
  const sandbox = {
    ...{ backEnd, project, bundle, workspace, temp, folder, policy, checkout },
    gitFolder: git.folder,
    enter: backEnd && writeEnter(backEnd, policy, folder),
    credentials: policy.credentials,
    guarded: options.steering.guardedPaths(project, programs),
  };
  await hideSecrets(sandbox, login).catch(async (error) => {
    await closeSandbox(sandbox);
    throw error;
  });
  return sandbox;
}

/** Looks for the project's secrets afresh, and shuts them to every command that starts afterwards. */
export async function hideSecrets(sandbox: Sandbox, login: Environment): Promise<void> {
  const { backEnd, enter, project, policy, folder } = sandbox;
  const git = await Git.at(project, login).catch(() => null);
  const isInRepository = await git?.ask(["rev-parse", "--is-inside-work-tree"]) === "true";
  const secrets = await findSecrets({ ...sandbox, git: isInRepository ? git : null });
  if (JSON.stringify(secrets) === JSON.stringify(policy.secrets ?? [])) return;
  // It may have been closed meanwhile.
  if (backEnd && existsSync(enter!)) writeEnter(backEnd, { ...policy, secrets }, folder);
  policy.secrets = secrets;
}

/** The secrets that its back end cannot keep from commands, by their paths from the project. */
export function shownSecrets({ backEnd, policy, project }: Sandbox): string[] {
  if (hidesSecrets(backEnd)) return [];
  return (policy.secrets ?? []).map(({ path }) => relative(project, path));
}

/** `SteeringFiles.guardedPaths` as the project is now, whether or not a skill is active. */
export async function guardedNow(
  project: string,
  { steering, login }: { steering: SteeringFiles; login: Environment },
): Promise<string[]> {
  const git = await lstat(`${project}/.git`) && await Git.at(project, login);
  return steering.guardedPaths(project, [...git ? hookFolders(git) : [], ...pathFolders(login)]);
}

function hookFolders({ config, folder, login }: Git): string[] {
  return config.filter(({ key }) => key === "core.hookspath")
    .map(({ value }) => resolve(folder, value.replace(/^~(?=\/)/, () => login.HOME)));
}

async function placeVerified({ bundle, info }: Skill, folder: string): Promise<void> {
  const isPlaced = async (): Promise<boolean> =>
    realPath(folder) === folder &&
    await readBundle(folder).then(hashBundle, () => null) === info.hash;
  const replace = await lstat(folder) !== null;
  if (replace && await isPlaced()) return;
  // Another run may place the same copy first, and may be using it already.
  await placeBundle(bundle, folder, { replace }).catch(async (error) => {
    if (!await isPlaced()) throw error;
  });
}

/** Removes the temporary files. No command can enter afterwards, and the workspace stays. */
export async function closeSandbox({ enter, folder }: Sandbox): Promise<void> {
  if (enter) await Deno.remove(enter).catch(() => {});
  await discard(folder);
}

/** A folder below a checkout's top gets none of it: the history would show the rest. */
async function gitFacts(
  project: string,
  login: Environment,
): Promise<{ folder: string | null; hooks: string[]; ignored: string }> {
  const none = { folder: null, hooks: [], ignored: "" };
  if (!await lstat(`${project}/.git`)) return none;
  try {
    const git = await Git.at(project, login);
    // The repository's own setting could name any of the user's files.
    const excludes = git.config.findLast(({ key, trusted }) =>
      trusted && key === "core.excludesfile"
    )?.value ??
      `${login.XDG_CONFIG_HOME || "~/.config"}/git/ignore`;
    return {
      ignored: smallText(excludes.replace(/^~(?=\/)/, () => login.HOME)) ?? "",
      folder: (await git.folders()).common,
      hooks: hookFolders(git),
    };
  } catch (error) {
    if (error instanceof Refusal) return none;
    throw error;
  }
}
