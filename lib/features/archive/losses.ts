import { existsSync } from "node:fs";
import type { Agent } from "../../core/agents/agent.ts";
import type { Loss } from "../../core/agents/hooks.ts";
import { ignoredPaths, uncommittedFiles } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { commitOf, defaultBranch, innerRepository } from "../../core/git/repository.ts";
import { checkouts, openWorktree, recordOf } from "../../core/git/worktree.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";

const MAX_COMMITS = 10_000;
const MAX_REFLOG_KEPT = 500;

/** What deleting an agent removes, and the work that exists nowhere else. */
export interface Losses {
  folder: string | null;
  branch: string | null;
  commits: string[];
  /** Commits that were amended, reset away or made on no branch. */
  leftBehind: string[];
  uncommitted: string[];
  ignored: string[];
  /** What other features keep for it. */
  others: Loss[];
  /** A check failed, so the lists may be short of something. */
  unchecked: boolean;
}

export async function lossesOf(
  { home, hooks, projects }: ArchiveHost,
  agent: Agent,
): Promise<Losses> {
  const losses: Losses = {
    folder: null,
    branch: null,
    commits: [],
    leftBehind: [],
    uncommitted: [],
    ignored: [],
    others: await hooks.run("losses", agent),
    unchecked: false,
  };
  if (agent.record.adopted) return losses;
  const archive = new Archive(home, agent);
  losses.folder = [agent.worktree, archive.files].find(existsSync) ?? null;
  try {
    const project = await projects.git(agent.record.repo);
    losses.branch = await deletableBranch(project, agent);
    const heads = losses.branch ? [`refs/heads/${losses.branch}`] : [];
    let earlier: string[] = [];
    if (archive.exists && existsSync(archive.files)) {
      const { head, uncommitted, ignored } = await archive.read();
      heads.push(head);
      earlier = [`${archive.ref}^@`];
      Object.assign(losses, { uncommitted: uncommitted ?? [], ignored, unchecked: !uncommitted });
    } else if (existsSync(agent.worktree)) {
      const git = await openWorktree(project, agent.worktree);
      heads.push(await git.text(["rev-parse", "HEAD"]));
      earlier = await privateCommits(git);
      losses.uncommitted = await unsavedIn(git, home.scratch);
      losses.ignored = await ignoredPaths(git);
    } else losses.unchecked = await recordOf(project, agent.worktree) !== null;
    if (heads.length > 0) {
      const others = [
        ...(losses.branch ? [`--exclude=${losses.branch}`] : []),
        "--branches",
        "--remotes",
        "--tags",
      ];
      const log = ["log", "-z", "--format=%h %s", `--max-count=${MAX_COMMITS}`];
      losses.commits = await project.list([...log, ...heads, "--not", ...others, "--"]);
      if (earlier.length > 0) {
        losses.leftBehind = await project.list([
          ...log,
          ...earlier,
          "--not",
          ...heads,
          ...others,
          "--",
        ]);
      }
    }
  } catch {
    losses.unchecked = true;
  }
  return losses;
}

/** The commits that a worktree's HEAD has been at, and those of refs that only it has. */
export async function privateCommits(git: Git): Promise<string[]> {
  const found = await Promise.all([
    git.ask(["rev-list", "--walk-reflogs", `--max-count=${MAX_REFLOG_KEPT}`, "HEAD"]),
    git.text(["rev-list", "--no-walk", "--glob=refs/worktree/*"]),
  ]);
  return found.flatMap((text) => text?.split("\n").filter(Boolean) ?? []);
}

/** Beside what a diff shows: what is only staged, and repositories inside, which it does not enter. */
export async function unsavedIn(git: Git, scratch: string): Promise<string[]> {
  const [changed, staged, entries] = await Promise.all([
    uncommittedFiles(git, scratch),
    git.list(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]),
    git.list(["ls-files", "-z", "--stage"]),
  ]);
  const unsaved = new Set([...changed, ...staged]);
  for (const path of entries.flatMap((line) => line.match(/^160000 .*?\t(.*)/s)?.[1] ?? [])) {
    const inner = await innerRepository(git, path);
    if (!inner) continue;
    const isPushed =
      await inner.text(["rev-list", "-1", "HEAD", "--branches", "--not", "--remotes"]) === "";
    if (!isPushed) unsaved.add(`${path}/`);
    for (const file of await unsavedIn(inner, scratch)) unsaved.add(`${path}/${file}`);
  }
  return [...unsaved].sort();
}

/** The record can be edited, so the name must also be one that Pond gives, and not be in use. */
async function deletableBranch(project: Git, { record, worktree }: Agent): Promise<string | null> {
  const name = record.madeBranch;
  if (!name || !/^pond[/-]/.test(name) || !await commitOf(project, `refs/heads/${name}`)) {
    return null;
  }
  const isInUse = (await checkouts(project)).some(({ branch, path }) =>
    branch === name && path !== worktree
  );
  return isInUse || (await defaultBranch(project)).name === name ? null : name;
}
