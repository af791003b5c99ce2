/** Lists again the archives and worktrees that state.db has no record of. It changes none of them. */
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { smallText } from "../../base/files.ts";
import { withRealParents } from "../../base/paths.ts";
import { AgentId, RefName, Slug } from "../../base/text/checked.ts";
import { visible } from "../../base/text/visible.ts";
import { troubleOf } from "../../base/trouble.ts";
import { commitOf, defaultBranch } from "../../core/git/repository.ts";
import { branchOnDisk } from "../../core/git/worktree.ts";
import type { Notice } from "../../core/settings/notice.ts";
import { AgentRecord } from "../../core/store/agent_records.ts";
import { freePortBlock } from "../../core/worktrees/port_blocks.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";

/** What its own files say of it. */
interface Stray {
  place: string;
  id?: string;
  folder: string;
  branch: string | null;
  repo: string | null;
  ending: "stopped" | "archived";
}

/** `saved` holds the second copies of records, newest first. Returns what to tell the owner. */
export async function listStrays(host: ArchiveHost, saved: AgentRecord[]): Promise<Notice | null> {
  const { agents } = host;
  const before = agents.all.length;
  const strays = [...await strayWorktrees(host), ...await strayArchives(host)];
  const archived = new Set(strays.map(({ id }) => id));
  let problem: string | undefined;
  // The others' projects are where one with none is looked for.
  for (const stray of strays.sort((a, b) => Number(!a.repo) - Number(!b.repo))) {
    const copy = saved.find(({ id, folder, adopted }) =>
      stray.id
        ? id === stray.id
        : folder === stray.folder && !adopted && !archived.has(id) && !isListed(host, id)
    );
    try {
      addAgent(host, copy ? { ...copy, ending: stray.ending } : await recordFor(host, stray));
    } catch (error) {
      const step = troubleOf(error)?.message ?? "Add the project that it belongs to.";
      problem ??= `${
        visible(stray.place)
      } could not be listed again. ${step} Then run \`pond daemon restart\`.`;
    }
  }
  for (const copy of saved) {
    const { id, adopted, ending } = copy;
    if (!adopted || isListed(host, id) || isInUse(host, adopted)) continue;
    if (!existsSync(`${adopted}/.git`)) continue;
    try {
      addAgent(host, { ...copy, ending: ending ?? "stopped" });
    } catch {
      // It is the owner's own worktree, and can be adopted again.
    }
  }

  const listed = agents.all.length - before;
  const text = [
    listed > 0 &&
    `Pond had no record of ${listed} of its worktrees and archives, and has listed them again under Worktrees.`,
    problem,
  ].filter(Boolean).join(" ");
  return text ? { id: "strays", text, action: null, dismissible: true } : null;
}

async function strayWorktrees(host: ArchiveHost): Promise<Stray[]> {
  const strays: Stray[] = [];
  for (const group of await namesIn(host.home.worktrees, Slug)) {
    for (const name of await namesIn(`${host.home.worktrees}/${group}`, Slug)) {
      const folder = `${group}/${name}`;
      const place = withRealParents(`${host.home.worktrees}/${folder}`);
      const repo = !isInUse(host, place) && repositoryOf(place);
      if (repo) {
        strays.push({ place, folder, repo, branch: branchOnDisk(place), ending: "stopped" });
      }
    }
  }
  return strays;
}

async function strayArchives(host: ArchiveHost): Promise<Stray[]> {
  const strays: Stray[] = [];
  for (const id of await namesIn(host.home.archive, AgentId)) {
    if (isListed(host, id)) continue;
    const was = smallText(`${host.home.archive}/${id}/git/gitdir`);
    const folder = was?.match(/\/([a-z0-9-]+\/[a-z0-9-]+)\/\.git\n?$/)?.[1] ?? `found/${id}`;
    const archive = new Archive(host.home, { id, worktree: `${host.home.worktrees}/${folder}` });
    const files = [archive.files, archive.transit].find(existsSync);
    if (!files) continue;
    const branch = await archive.read().then(({ branch }) => branch, () => null);
    const repo = repositoryOf(files);
    strays.push({ place: archive.folder, id, folder, repo, branch, ending: "archived" });
  }
  return strays;
}

/** An agent that was made since may have taken its ports, or an archive's folder. */
function addAgent(host: ArchiveHost, record: AgentRecord): void {
  const { agents, projects } = host;
  const { id, folder, port, repo } = record;
  const isTaken = agents.all.some((agent) => agent.record.folder === folder);
  const agent = agents.addAgain(AgentRecord.parse({
    ...record,
    folder: isTaken ? `${dirname(folder)}/${id}` : folder,
    port: portsInUse(host).has(port) ? freePortBlock(portsInUse(host)) : port,
  }));
  agent.warn("Pond had no record of this agent, and found it again by its files.");
  if (existsSync(repo)) projects.add(repo);
}

/** Nothing is known of where its code came from, so it counts as someone else's. */
async function recordFor(host: ArchiveHost, stray: Stray): Promise<AgentRecord> {
  const { id = crypto.randomUUID().slice(0, 8), folder, ending } = stray;
  const now = new Date(host.clock.now()).toISOString();
  const repo = stray.repo ?? await projectWith(host, `refs/pond/archive/${id}`);
  const base = repo ? await host.projects.git(repo).then(defaultBranch).catch(() => null) : null;
  return AgentRecord.parse({
    ...{ id, folder, ending, repo },
    title: basename(folder),
    branch: RefName.safeParse(stray.branch).data ?? `pond/${basename(folder)}`,
    base: base?.name ?? "main",
    conversation: crypto.randomUUID(),
    createdAt: now,
    statusSince: now,
    adopted: null,
    port: freePortBlock(portsInUse(host)),
    isForeign: 1,
    pullRequest: null,
    forkPull: null,
    issue: null,
    landed: null,
    repoSettings: 1,
    skill: null,
  });
}

/** The project that a linked worktree's `.git` file leads to. */
function repositoryOf(tree: string): string | null {
  const record = smallText(`${tree}/.git`)?.match(/^gitdir: (.*)/)?.[1];
  return record ? dirname(dirname(resolve(tree, record))).replace(/\/\.git$/, "") : null;
}

/** For the archive of a folder that had been removed by hand, which holds no `.git` file. */
async function projectWith({ projects }: ArchiveHost, ref: string): Promise<string | null> {
  for (const repo of projects.repos) {
    if (await projects.git(repo).then((git) => commitOf(git, ref), () => null)) return repo;
  }
  return null;
}

function isListed({ agents }: ArchiveHost, id: string): boolean {
  return agents.all.some((agent) => agent.id === id);
}

function isInUse({ agents }: ArchiveHost, path: string): boolean {
  return agents.all.some(({ worktree }) => worktree === path);
}

function portsInUse({ agents }: ArchiveHost): Set<number> {
  return new Set(agents.all.map(({ record }) => record.port));
}

async function namesIn(folder: string, kind: typeof Slug): Promise<string[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  return entries.map(({ name }) => name).filter((name) => kind.safeParse(name).data === name)
    .sort();
}
