/** What an agent's commands may read unasked, for a CLI that runs them in a sandbox of its own. */
import { dirname, resolve } from "node:path";
import { realPath } from "../../base/paths.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Git } from "../git/git.ts";
import { readingPolicy } from "../sandbox/policy.ts";
import type { LifecycleHost } from "./host.ts";

/**
 * The user's own home folder stays their home, so tools look for their files there. Each row has a
 * folder in it, the variable that moves that folder, and what is needed of it.
 */
const TOOL_FILES = [
  [
    ".",
    "HOME",
    `.gitconfig .tool-versions .asdfrc .m2/repository .nuget/packages .pub-cache .virtualenvs
    Library/Caches/deno Library/Caches/ms-playwright Library/Caches/pypoetry`,
  ],
  [".config", "XDG_CONFIG_HOME", "git/config git/ignore git/attributes mise"],
  [".cache", "XDG_CACHE_HOME", "deno node ms-playwright pypoetry"],
  [".local/share", "XDG_DATA_HOME", "mise/installs uv/python virtualenvs"],
  [".local/state", "XDG_STATE_HOME", "mise/trusted-configs"],
  [".local/share/mise", "MISE_DATA_DIR", "installs"],
  [".cargo", "CARGO_HOME", "config.toml registry git"],
  [".rustup", "RUSTUP_HOME", "toolchains settings.toml update-hashes"],
  [".gradle", "GRADLE_USER_HOME", "caches wrapper"],
  ["go", "GOPATH", "pkg/mod"],
];
/** Each of these variables names a file or folder that a tool needs whole. */
const NAMED_BY = ["GIT_CONFIG_GLOBAL", "RIPGREP_CONFIG_PATH", "GOMODCACHE", "JAVA_HOME"];
const GIT_FILES = /^(core\.(excludes|attributes)file|include(if\..*)?\.path)$/;

const isAbsolute = (path?: string): boolean => Boolean(path?.startsWith("/"));

function toolFiles(login: Environment): string[] {
  const inFolders = TOOL_FILES.flatMap(([usual, variable, needs]) =>
    [`${login.HOME}/${usual}`, login[variable]].filter(isAbsolute)
      .flatMap((folder) => needs.split(/\s+/).map((path) => resolve(folder, path)))
  );
  return [...inFolders, ...NAMED_BY.map((name) => login[name]).filter(isAbsolute)];
}

/** The repository's git folder, and the files that the user's own git settings name. */
export async function readByGit(project: Git, login: Environment): Promise<string[]> {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = login;
  // A relative path starts beside the file that names it, which is one of these or an earlier one.
  const folders = new Set([HOME, `${XDG_CONFIG_HOME || `${HOME}/.config`}/git`]);
  if (GIT_CONFIG_GLOBAL) folders.add(dirname(GIT_CONFIG_GLOBAL));
  const named = new Set<string>();
  for (const { key, value, trusted } of project.config) {
    if (!trusted || !GIT_FILES.test(key)) continue;
    const path = value.replace(/^~(?=\/)/, () => HOME);
    for (const file of [...folders].map((folder) => resolve(folder, path))) {
      if (!(await Deno.stat(file).catch(() => null))?.isFile) continue;
      named.add(file);
      folders.add(dirname(file));
    }
  }
  return [(await project.folders()).common, ...named];
}

/** See `Launch.readable`. */
export function readablePaths(
  { home, clis }: Pick<LifecycleHost, "home" | "clis">,
  { worktree, login }: { worktree: string; login: Environment },
  wanted: string[],
): string[] {
  const real = (path: string) => realPath(path) ?? path;
  const { read, links } = readingPolicy({
    project: real(worktree),
    gitFolder: null,
    home: real(login.HOME),
    pondHome: real(home.root),
    pondParts: [home.worktrees, home.archive, home.agents, home.contained].map(real),
    worktrees: real(home.worktrees),
    conversations: clis.all.flatMap(({ transcripts }) => transcripts?.folders(login) ?? [])
      .map(real),
    login,
    alsoRead: [...wanted, "/etc", ...toolFiles(login)],
  });
  return [...read, ...links.map(([path]) => path)];
}
