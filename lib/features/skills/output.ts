/** What a skill left in its workspace, and the owner's way of taking it into the project. */
import { dirname, relative } from "node:path";
import { lstat, makeParents } from "../../base/files.ts";
import { InnerPath } from "../../base/text/checked.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { Home } from "../../os/home.ts";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { projectWork, workFolders } from "./folders.ts";
import { MAX_BUNDLE_DEPTH, MAX_OUTPUT_ENTRIES, MAX_OUTPUT_FILE_BYTES } from "./limits.ts";
import { isSkillName } from "./names.ts";
import { refusal } from "./refusals.ts";

/** Both paths are real. */
interface OutputPlace {
  steering: SteeringFiles;
  workspace: string;
  project: string;
  guarded?: string[];
}

export interface OutputFile {
  /** The skill chose it, so pass it through `visible` to show it. */
  path: string;
  bytes: number;
  /** What copying it to the same path in the project would do. */
  copy: "adds" | "replaces" | "runs-later";
}

/** The output of each skill that has been used in a project. */
export async function outputIn(
  { home, steering }: { home: Home; steering: SteeringFiles },
  project: string,
): Promise<{ name: string; files: OutputFile[]; truncated: boolean }[]> {
  const names = (await namesIn(projectWork(home, project))).filter(isSkillName);
  return Promise.all(names.map(async (name) => ({
    name,
    ...await listOutput({
      steering,
      project,
      workspace: workFolders(home, { project, name }).workspace,
    }),
  })));
}

/** Plain files only, the shallowest first. */
export async function listOutput(
  { steering, workspace, project, guarded = steering.guardedPaths(project, []) }: OutputPlace,
): Promise<{ files: OutputFile[]; truncated: boolean }> {
  const files: OutputFile[] = [];
  const queue = (await lstat(workspace))?.isDirectory ? [{ folder: workspace, depth: 0 }] : [];
  let entries = 0;
  let truncated = false;
  for (const { folder, depth } of queue) {
    for (const name of await namesIn(folder)) {
      if (++entries > MAX_OUTPUT_ENTRIES) return { files, truncated: true };
      const info = await lstat(`${folder}/${name}`);
      const path = relative(workspace, `${folder}/${name}`);
      if (info?.isFile) {
        const change = await lstat(`${project}/${path}`) ? "replaces" : "adds";
        files.push({
          path,
          bytes: info.size,
          copy: steering.runsLater(path, guarded) ? "runs-later" : change,
        });
      } else if (info?.isDirectory) {
        if (depth === MAX_BUNDLE_DEPTH) truncated = true;
        else queue.push({ folder: `${folder}/${name}`, depth: depth + 1 });
      }
    }
  }
  return { files, truncated };
}

async function namesIn(folder: string): Promise<string[]> {
  const names: string[] = [];
  try {
    for await (const { name } of Deno.readDir(folder)) {
      if (names.push(name) > MAX_OUTPUT_ENTRIES) break;
    }
  } catch {
    // A running command may remove or shut a folder at any time.
  }
  return names.sort();
}

/** Copies one file to the path `to` in the project. It arrives whole, and never executable. */
export async function copyOutput(
  { steering, workspace, project, guarded = steering.guardedPaths(project, []) }: OutputPlace,
  { path, to = path, replace = false }: { path: string; to?: string; replace?: boolean },
): Promise<void> {
  if (steering.runsLater(to, guarded)) throw refusal("skill-runs-later");
  if (!InnerPath.safeParse(to).success) throw refusal("output-blocked");
  const bytes = readUnlinked(workspace, path, MAX_OUTPUT_FILE_BYTES);
  if (!bytes) throw refusal("output-not-file");
  const target = `${project}/${to}`;
  if (!await makeParents(project, to)) throw refusal("output-blocked");
  const existing = await lstat(target);
  if (existing && !existing.isFile) throw refusal("output-blocked");

  const draft = `${dirname(target)}/.pond-${crypto.randomUUID()}`;
  try {
    await Deno.writeFile(draft, bytes, { createNew: true, mode: 0o644 });
    // Unlike a rename, a link fails if the name is taken.
    await (replace ? Deno.rename(draft, target) : Deno.link(draft, target));
  } catch (error) {
    throw error instanceof Deno.errors.AlreadyExists ? refusal("output-exists") : error;
  } finally {
    await Deno.remove(draft).catch(() => {});
  }
}
