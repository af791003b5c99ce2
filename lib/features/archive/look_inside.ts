import { existsSync } from "node:fs";
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import { linkedRepositories } from "../../core/git/other_repositories.ts";
import { commitOf } from "../../core/git/repository.ts";
import { inScratch } from "../../core/git/scratch.ts";
import { openWorktree } from "../../core/git/worktree.ts";
import { FileThreads } from "./file_threads.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";
import { checkPlaces } from "./places.ts";
import { refusal } from "./refusals.ts";

/** Lets `job` compare an archived agent's files as if they were a worktree. Nothing is restored. */
export function lookInside<Result>(
  { home, projects }: Pick<ArchiveHost, "home" | "projects">,
  agent: Agent,
  job: (git: Git) => Promise<Result>,
): Promise<Result> {
  // A restore or a delete waits its turn.
  return agent.lifecycle.run(async () => {
    if (agent.status !== "archived") return job(await projects.worktreeOf(agent));
    await checkPlaces(home, agent);
    const project = await projects.of(agent);
    if (agent.record.adopted) return job(await openWorktree(project, agent.worktree));
    const archive = new Archive(home, agent);
    // With no archive, the branch is all that there is.
    const manifest = archive.exists ? await archive.read() : null;
    const head = manifest?.head ?? await commitOf(project, `refs/heads/${agent.record.branch}`);
    if (!head) throw refusal("branch-gone");

    return inScratch(home.scratch, async (record) => {
      const index = `${archive.record}/index`;
      const hasFiles = manifest?.wasMissing === false && existsSync(index);
      const files = hasFiles ? archive.files : `${record}/files`;
      if (!hasFiles) await Deno.mkdir(files);
      // Of git's own record only the index is taken, so that nothing in an archive configures git.
      await Deno.writeTextFile(`${record}/HEAD`, `${head}\n`);
      await Deno.writeTextFile(`${record}/commondir`, `${(await project.folders()).common}\n`);
      const git = project.lentTo({ files, record });
      if (manifest && existsSync(index)) await copyIndex(archive.record, record);
      else await git.text(["read-tree", head]);

      // A submodule's own record is out of git's reach until a restore.
      const absent = await (hasFiles ? linkedRepositories(git) : git.list(["ls-files", "-z"]));
      if (hasFiles) {
        using threads = new FileThreads();
        await threads.each(await archive.dropped(manifest), async (batch, call) => {
          const paths = batch.map(({ path }) => path);
          absent.push(...await call("absent", { root: files, paths }));
        });
      }
      const input = absent.map((path) => `${path}\0`).join("");
      await git.text(["update-index", "-z", "--skip-worktree", "--stdin"], { input });
      return job(git);
    });
  });
}

/** An index may be split over several files. */
async function copyIndex(from: string, to: string): Promise<void> {
  for await (const { name, isFile } of Deno.readDir(from)) {
    if (!isFile || !/^(index|sharedindex\.\w+)$/.test(name)) continue;
    const { mtime } = await Deno.stat(`${from}/${name}`);
    await Deno.copyFile(`${from}/${name}`, `${to}/${name}`);
    // Git trusts no entry as new as the index itself, so the copy must not look newer.
    await Deno.utime(`${to}/${name}`, mtime!, mtime!);
  }
}
