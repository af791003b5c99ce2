import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Agent } from "../../core/agents/agent.ts";
import { ignoredPaths } from "../../core/git/diff.ts";
import type { Git } from "../../core/git/git.ts";
import { commitOf, currentBranch } from "../../core/git/repository.ts";
import { indexCopy, inScratch, POND_IDENTITY } from "../../core/git/scratch.ts";
import { isMidOperation, openWorktree, recordOf } from "../../core/git/worktree.ts";
import { FileThreads } from "./file_threads.ts";
import type { Surveyed } from "./file_work.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive, recordInTransit } from "./layout.ts";
import { privateCommits, unsavedIn } from "./losses.ts";
import { moveIn } from "./move.ts";
import { refusal } from "./refusals.ts";
import { dropFiles, type Droppable, findDroppable } from "./slim.ts";
import { copyTree, holdsWorktree, removeTree } from "./trees.ts";

const NOTHING: Droppable = { count: 0, batches: [], folders: [] };

export async function checkUnlocked(project: Git, agent: Agent): Promise<void> {
  const record = await recordOf(project, agent.worktree);
  if (record && existsSync(`${record}/locked`)) throw refusal("archive-locked");
}

/** Throws if the worktree holds something that an archive cannot keep. */
export async function checkPackable(project: Git, agent: Agent): Promise<void> {
  const record = await recordOf(project, agent.worktree);
  if (existsSync(agent.worktree)) await openWorktree(project, agent.worktree);
  if (!record) return;
  await checkUnlocked(project, agent);
  if (await isMidOperation(await project.at(record))) throw refusal("git-busy");
  if (await holdsWorktree(agent.worktree, record)) throw refusal("archive-holds-worktree");
}

/**
 * Moves the worktree into the archive whole, and only then removes from it what can be made again.
 * `unpack` undoes this from any point at which it is cut short. Nothing may be running in it.
 * Resolves with the tracked files past the first batch, which are left to `Slimming`.
 */
export async function pack(
  { home, projects, settings }: ArchiveHost,
  agent: Agent,
  project: Git,
): Promise<Surveyed[]> {
  await checkPackable(project, agent);
  const record = await recordOf(project, agent.worktree);
  // With the folder and git's record both gone, the branch is all that there is.
  if (!record) return [];
  const archive = new Archive(home, agent);
  const wasMissing = !existsSync(agent.worktree);
  const git = await project.at(wasMissing ? record : agent.worktree);
  const head = await commitOf(git, "HEAD");
  if (!head) throw refusal("no-commit");
  const hasFiles = !wasMissing && existsSync(`${record}/index`);
  const ignored = hasFiles ? await ignoredPaths(git) : [];
  const { setup: command } = settings.commands(agent.record.repo);
  const branch = await currentBranch(git);
  const uncommitted = hasFiles ? await unsavedIn(git, home.scratch).catch(() => null) : null;
  using threads = new FileThreads();
  const droppable = hasFiles ? await findDroppable(git, { ignored, command, threads }) : NOTHING;

  await keepObjects(git, { ref: archive.ref, head, scratch: home.scratch });
  await Deno.mkdir(archive.folder, { recursive: true, mode: 0o700 });
  await copyTree(record, archive.record, agent.id);
  await archive.write(
    {
      ...{ record: basename(record), head, branch, wasMissing, uncommitted, ignored },
      dropped: droppable.count,
      needsSetup: droppable.folders.length > 0,
    },
    droppable.batches.map(({ line }) => line),
  );
  const later = droppable.batches.splice(1);
  if (later.length > 0) await Deno.writeTextFile(archive.slimming, "");
  if (wasMissing) await Deno.mkdir(archive.files);
  else await moveIn(agent, archive);
  const leaving = await recordInTransit(project, agent);
  await projects.inTurn(agent.record.repo, () => Deno.rename(record, leaving));
  await removeTree(leaving);
  await dropFiles(archive, droppable, { threads, scratch: home.scratch });
  return later;
}

/** One commit that reaches what is staged, HEAD, and the commits that HEAD has been at. */
async function keepObjects(
  git: Git,
  { ref, head, scratch }: { ref: string; head: string; scratch: string },
): Promise<void> {
  const hasIndex = existsSync(`${(await git.folders()).own}/index`);
  const tree = hasIndex
    ? await inScratch(
      scratch,
      async (folder) => git.text(["write-tree"], await indexCopy(git, folder)),
    )
    : `${head}^{tree}`;
  const parents = new Set([head, ...await privateCommits(git)]);
  const args = ["commit-tree", "-m", "Kept for an agent that Pond has archived", tree];
  const commit = await git.text([...args, ...[...parents].flatMap((id) => ["-p", id])], {
    env: POND_IDENTITY,
  });
  await git.text(["update-ref", ref, commit], { config: [["core.fsync", "all"]] });
}
