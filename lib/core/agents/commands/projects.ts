import * as z from "zod";
import * as checked from "../../../base/text/checked.ts";
import { anAgent, none, owners, repo } from "../../callers/command.ts";
import type { Git } from "../../git/git.ts";
import { branchNames, defaultBranch } from "../../git/repository.ts";
import { checkouts } from "../../git/worktree.ts";
import { PERMISSION_MODES } from "../../settings/permission_modes.ts";
import { completeFolders } from "../../worktrees/complete_folders.ts";
import { suggestCommands } from "../../worktrees/suggestions.ts";
import { checkChoices, CHOICES, whyNotContained } from "../choices.ts";
import type { LifecycleHost } from "../host.ts";
import { type RemovalHost, removeProject } from "../remove_project.ts";
import { installedClis } from "../start.ts";

const MAX_LISTED_FILES = 100_000;

async function filesUnder(git: Git, folder: string | null, listing: string[]): Promise<string[]> {
  const paths = await git.list([...listing, "--", folder || "."]);
  return [...new Set(paths.slice(0, MAX_LISTED_FILES))]
    .map((path) => folder ? path.slice(folder.length + 1) : path)
    .filter((path) => !/[\p{Cc}"]/u.test(path));
}

export function projectCommands(host: RemovalHost & LifecycleHost) {
  const { agents, clis, projects, settings } = host;
  return {
    /** `repo` may be any folder inside the repository, and may start with "~/". */
    "project.add": owners("add a project", z.object({ repo }), async ({ repo }) => {
      const { folder } = await projects.describe(repo);
      projects.add(folder);
      return { repo: folder };
    }),
    "project.remove": owners(
      "remove a project",
      z.object({ repo }),
      ({ repo }) => removeProject(host, repo),
    ),
    "project.branches": owners("list branches", z.object({ repo }), async ({ repo }) => {
      const { git } = await projects.describe(repo);
      return { default: (await defaultBranch(git)).name, branches: await branchNames(git) };
    }),
    "project.suggestions": owners(
      "see suggested commands",
      z.object({ repo }),
      async ({ repo }) => suggestCommands((await projects.describe(repo)).git.folder),
    ),
    /** For a project with no agent yet: its setup command, or one that the file `source` suggests. */
    "project.offer": owners("see a suggested command", z.object({ repo }), async (args) => {
      const { folder: repo, git } = await projects.describe(args.repo);
      if (agents.all.some(({ record }) => record.repo === repo)) return null;
      const { setup } = settings.commands(repo);
      const found = setup
        ? { command: setup, source: null }
        : (await suggestCommands(git.folder)).find(({ kind }) => kind === "setup");
      return found ? { repo, command: found.command, source: found.source } : null;
    }),
    /** From the folder in which the agent works, or a new one would. */
    "project.files": owners(
      "list files",
      z.union([anAgent, z.object({ repo })]),
      async (args) => {
        if ("repo" in args) {
          const { git, subfolder } = await projects.describe(args.repo);
          return filesUnder(git, subfolder, ["ls-tree", "-r", "--name-only", "-z", "HEAD"]);
        }
        const agent = agents.get(args.id);
        const listing = ["ls-files", "--cached", "--others", "--exclude-standard", "-z"];
        return filesUnder(await projects.worktreeOf(agent), agent.record.subfolder, listing);
      },
    ),
    /** The repository's linked worktrees that no agent has. */
    "project.worktrees": owners("list worktrees", z.object({ repo }), async ({ repo }) => {
      const taken = new Set(agents.all.map(({ worktree }) => worktree));
      return (await checkouts((await projects.describe(repo)).git))
        .flatMap(({ path, branch, isMain }) => isMain || taken.has(path) ? [] : { path, branch });
    }),
    "folders.complete": owners(
      "list folders",
      z.object({ path: checked.PartialPath }),
      ({ path }) => completeFolders(projects.expandHome(path === "" || path === "~" ? "~/" : path)),
    ),
    "settings.permissionMode": owners(
      "change a permission mode",
      z.object({ repo, mode: z.enum(PERMISSION_MODES) }),
      ({ repo, mode }) => settings.setPermissionMode(repo, mode),
    ),
    /** A model or an effort is one CLI's, so another CLI starts without them. */
    "settings.defaults": owners(
      "change a project's defaults",
      z.object({ repo, ...CHOICES }).omit({ mode: true }),
      async ({ repo, contained, ...changed }) => {
        const before = clis.stored(projects.defaults(repo).cli);
        const cli = changed.cli ? clis.named(changed.cli) : before;
        checkChoices(cli, changed);
        const why = contained && await whyNotContained(host, cli);
        if (why) throw why;
        projects.add(repo, {
          ...cli !== before && { model: null, effort: null },
          ...changed,
          ...contained !== undefined && { contained: contained ? 1 : 0 },
        });
        if (contained !== undefined) await settings.setContainsNewAgents(repo, contained);
      },
    ),
    /** The CLIs that are installed, each with the reason why it cannot be contained, if any. */
    "clis.installed": owners(
      "list agent CLIs",
      none,
      async () =>
        Promise.all((await installedClis(host)).map(async (cli) => ({
          id: cli.id,
          cannotContain: (await whyNotContained(host, cli))?.message ?? null,
        }))),
    ),
    "settings.command": owners(
      "set what runs",
      z.object({ repo, kind: z.enum(["setup", "run"]), command: checked.Command.nullable() }),
      ({ repo, kind, command }) => settings.setCommand(repo, kind, command),
    ),
  };
}
