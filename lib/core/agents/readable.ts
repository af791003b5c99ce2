/** What an agent's commands may read unasked, for a CLI that runs them in a sandbox of its own. */
import { realPath } from "../../base/paths.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Git } from "../git/git.ts";
import { readingPolicy } from "../sandbox/policy.ts";
import type { LifecycleHost } from "./host.ts";

/** The user's own home folder stays their home, so tools look for these there. */
const UNDER_HOME = `.gitconfig .config/git/config .config/git/ignore .config/git/attributes
  .tool-versions .config/mise .cargo/config.toml .cargo/registry .cargo/git go/pkg/mod .m2/repository
  .gradle/caches .gradle/wrapper .nuget/packages .pub-cache .virtualenvs .cache/deno .cache/node
  .cache/ms-playwright .cache/pypoetry Library/Caches/deno Library/Caches/ms-playwright
  Library/Caches/pypoetry`.split(/\s+/);
const GIT_FILES = /^(core\.(excludes|attributes)file|include(if\..*)?\.path)$/;

/** The repository's git folder, and the files that the user's own git settings name. */
export async function readByGit(project: Git, { HOME }: Environment): Promise<string[]> {
  const named = project.config.filter(({ key, trusted }) => trusted && GIT_FILES.test(key))
    .map(({ value }) => value.startsWith("/") ? value : `${HOME}/${value.replace(/^~\//, "")}`);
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
    alsoRead: [...wanted, "/etc", ...UNDER_HOME.map((path) => `${login.HOME}/${path}`)],
  });
  return [...read, ...links.map(([path]) => path)];
}
