import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { lstat } from "../../base/files.ts";
import { realPath } from "../../base/paths.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { ATTACHMENTS } from "../../core/agents/attachments.ts";
import type { Loss } from "../../core/agents/hooks.ts";
import { ignoredPaths, uncommittedFiles } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { linkedRepositories } from "../../core/git/other_repositories.ts";
import { commitOf, defaultBranch, innerRepository } from "../../core/git/repository.ts";
import { checkouts, openWorktree, recordOf } from "../../core/git/worktree.ts";
import { isCopyOf } from "./fingerprint.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";
import { isPushed, type LostCommits, lostCommits } from "./lost_commits.ts";
import { innermost, madeBySetup } from "./setup_listing.ts";

const MAX_REFLOG_KEPT = 500;

/** What deleting an agent removes, and the work that exists nowhere else. */
export interface Losses extends LostCommits {
  folder: string | null;
  branch: string | null;
  uncommitted: string[];
  ignored: string[];
  /** What other features keep for it. */
  others: Loss[];
  /** A check failed, so the lists may be short of something. */
  unchecked: boolean;
}

export async function lossesOf(
  { home, hooks, projects, settings }: ArchiveHost,
  agent: Agent,
): Promise<Losses> {
  const losses: Losses = {
    folder: null,
    branch: null,
    commits: [],
    unconfirmed: [],
    leftBehind: [],
    uncommitted: [],
    ignored: [],
    others: await hooks.run("losses", agent),
    unchecked: false,
  };
  if (agent.record.adopted) return losses;
  const archive = new Archive(home, agent);
  losses.folder = [agent.worktree, archive.files, archive.transit].find(existsSync) ?? null;
  try {
    const project = await projects.of(agent);
    const { setup: command } = settings.commands(agent.record.repo);
    losses.branch = await deletableBranch(project, agent);
    const heads = losses.branch ? [`refs/heads/${losses.branch}`] : [];
    let earlier: string[] = [];
    if (archive.exists && existsSync(archive.files)) {
      const { head, uncommitted, ignored } = await archive.read();
      heads.push(head);
      earlier = [`${archive.ref}^@`];
      const place = { root: archive.files, record: archive.record, command, project };
      Object.assign(losses, await onlyHere({ uncommitted: uncommitted ?? [], ignored }, place));
      losses.unchecked = !uncommitted;
    } else if (existsSync(agent.worktree)) {
      const git = await openWorktree(project, agent.worktree);
      heads.push(await git.text(["rev-parse", "HEAD"]));
      earlier = await privateCommits(git);
      const uncommitted = await unsavedIn(git, home.scratch);
      const place = { root: git.folder, record: (await git.folders()).own, command, project };
      Object.assign(
        losses,
        await onlyHere({ uncommitted, ignored: await ignoredPaths(git) }, place),
      );
    } else losses.unchecked = await recordOf(project, agent.worktree) !== null;
    if (heads.length > 0) {
      const { branch } = losses;
      Object.assign(losses, await lostCommits(project, { agent, branch, heads, earlier }));
    }
  } catch {
    losses.unchecked = true;
  }
  return losses;
}

/** Without what setup made, what the owner's checkout has too, and what an archive left out. */
async function onlyHere(
  { uncommitted, ignored }: Pick<Losses, "uncommitted" | "ignored">,
  place: { root: string; record: string; command: string | null; project: Git },
): Promise<Pick<Losses, "uncommitted" | "ignored">> {
  const made = await madeBySetup([...uncommitted, ...innermost(ignored)], place);
  const kept: string[] = [];
  for (const path of innermost(ignored).filter((path) => !made.has(path))) {
    if (`/${path}`.endsWith(`/${ATTACHMENTS}/.gitignore`)) continue;
    const [ours, theirs] = [place.root, place.project.folder].map((top) => resolve(top, path));
    // A name that is not UTF-8 cannot be looked up, and may well be there.
    const isThere = path.includes("\ufffd") || await lstat(ours);
    if (isThere && !await isCopyOf(ours, theirs)) kept.push(path);
  }
  return { uncommitted: uncommitted.filter((path) => !made.has(path)), ignored: kept };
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
  const [changed, staged, links] = await Promise.all([
    uncommittedFiles(git, scratch),
    git.list(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]),
    linkedRepositories(git),
  ]);
  const unsaved = new Set([...changed, ...staged]);
  for (const path of links) {
    const inner = await innerRepository(git, path);
    if (!inner) continue;
    if (!await isPushed(inner)) unsaved.add(`${path}/`);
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
    branch === name && realPath(path) !== worktree
  );
  return isInUse || (await defaultBranch(project)).name === name ? null : name;
}
