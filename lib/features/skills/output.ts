/** What a skill left in its workspace, and the owner's way of taking it into the project. */
import { dirname, relative } from "node:path";
import { lstat, makeParents } from "../../base/files.ts";
import { InnerPath } from "../../base/text/checked.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { Home } from "../../os/home.ts";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { Copies, type Copy, digestOf } from "./copies.ts";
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
  /** Set while the project's file is as it was copied. "stale": the skill has changed its own since. */
  copied?: "current" | "stale";
}

interface Listing {
  files: OutputFile[];
  truncated: boolean;
}

/**
 * The output of each skill that has been used in a project. `replaced` are the project's files of
 * which an earlier version is kept.
 */
export async function outputIn(
  { home, steering }: { home: Home; steering: SteeringFiles },
  project: string,
  guardedIn?: () => Promise<string[]>,
): Promise<(Listing & { name: string; replaced: string[] })[]> {
  const names = (await namesIn(projectWork(home, project))).filter(isSkillName);
  const guarded = names.length > 0 ? await guardedIn?.() : [];
  return Promise.all(names.map(async (name) => {
    const { workspace } = workFolders(home, { project, name });
    const listing = await listOutput({ steering, project, workspace, guarded });
    const copies = await new Copies(workspace).all();
    const digests = new Map(copies.map(({ path, digest }) => [path, digest]));
    for (const file of listing.files) {
      const digest = digests.get(file.path);
      if (!digest || digestIn(project, file.path) !== digest) continue;
      file.copied = digestIn(workspace, file.path) === digest ? "current" : "stale";
    }
    const replaced = copies.filter(({ kept }) => kept.length > 0).map(({ path }) => path);
    return { name, ...listing, replaced };
  }));
}

function digestIn(folder: string, path: string): string | null {
  const bytes = readUnlinked(folder, path, MAX_OUTPUT_FILE_BYTES);
  return bytes && digestOf(bytes);
}

/** Plain files only, the shallowest first. */
export async function listOutput(
  { steering, workspace, project, guarded = steering.guardedPaths(project, []) }: OutputPlace,
): Promise<Listing> {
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

/**
 * Copies one file to the path `to` in the project. It arrives whole, and never executable. A file
 * that it replaces is kept, unless that is only an earlier copy.
 */
export async function copyOutput(
  place: OutputPlace,
  { path, to = path, replace = false }: { path: string; to?: string; replace?: boolean },
): Promise<void> {
  requireWritable(place, to);
  const bytes = readUnlinked(place.workspace, path, MAX_OUTPUT_FILE_BYTES);
  if (!bytes) throw refusal("output-not-file");
  const copies = new Copies(place.workspace);
  let copy = copies.of(to);
  await withDraft(place, to, async (draft, target) => {
    await Deno.writeFile(draft, bytes, { createNew: true, mode: 0o644 });
    if (replace && await holdsWork(place, copy)) copy = await copies.keep(copy, target);
    // Unlike a rename, a link fails if the name is taken.
    await (replace ? Deno.rename(draft, target) : Deno.link(draft, target));
  });
  await copies.save({ ...copy, digest: digestOf(bytes) });
}

/** Puts back the newest kept version of a replaced file. Edits made since are kept in their turn. */
export async function restoreReplaced(place: OutputPlace, path: string): Promise<void> {
  const copies = new Copies(place.workspace);
  let copy = copies.of(path);
  const newest = copy.kept.at(-1);
  if (!newest) throw refusal("output-not-kept");
  requireWritable(place, path);
  await withDraft(place, path, async (draft, target) => {
    await Deno.copyFile(`${copies.folder}/${newest}`, draft);
    if (await holdsWork(place, copy)) copy = await copies.keep(copy, target);
    await Deno.rename(draft, target);
  });
  await copies.save({ path, digest: "", kept: copy.kept.filter((name) => name !== newest) });
  await Deno.remove(`${copies.folder}/${newest}`);
}

function requireWritable(
  { steering, project, guarded = steering.guardedPaths(project, []) }: OutputPlace,
  path: string,
): void {
  if (steering.runsLater(path, guarded)) throw refusal("skill-runs-later");
  if (!InnerPath.safeParse(path).success) throw refusal("output-blocked");
}

async function holdsWork({ project }: OutputPlace, { path, digest }: Copy): Promise<boolean> {
  return await lstat(`${project}/${path}`) !== null && digestIn(project, path) !== digest;
}

/** Gives `write` a free name beside the project's file, and that file's own path. */
async function withDraft(
  { project }: OutputPlace,
  path: string,
  write: (draft: string, target: string) => Promise<void>,
): Promise<void> {
  const target = `${project}/${path}`;
  if (!await makeParents(project, path)) throw refusal("output-blocked");
  const existing = await lstat(target);
  if (existing && !existing.isFile) throw refusal("output-blocked");
  const draft = `${dirname(target)}/.pond-${crypto.randomUUID()}`;
  try {
    await write(draft, target);
  } catch (error) {
    throw error instanceof Deno.errors.AlreadyExists ? refusal("output-exists") : error;
  } finally {
    await Deno.remove(draft).catch(() => {});
  }
}
