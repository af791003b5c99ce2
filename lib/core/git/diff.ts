/** Compares a worktree's files, untracked ones too, with a commit. It takes no lock. */
import type { Buffer } from "node:buffer";
import { mapInSlices } from "../../base/async/give_way.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Git, GitOptions } from "./git.ts";
import { untrackedRepositories } from "./other_repositories.ts";
import { startOfOwnWork } from "./own_work.ts";
import type { Position } from "./position.ts";
import { indexWithUntracked, inScratch, objectsAside } from "./scratch.ts";

/** Whatever the configuration says, the output has one form and no program is run for it. */
const PLAIN = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--ignore-submodules=dirty",
  "--submodule=short",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "-O/dev/null",
];

export interface PatchForm {
  flags: string[];
  /** Larger files count as binary. */
  maxFileBytes: number;
  paths?: string[];
}

/** A rename counts once in `files`, and gives both its names to `paths`. */
interface Summary {
  files: number;
  added: number;
  removed: number;
  paths: string[];
  renames: [from: string, to: string][];
}

/** From one tree to another, or with only one to the worktree's files. */
export function patchOf(
  git: Git,
  trees: string[],
  { flags, maxFileBytes, paths = [], options }: PatchForm & { options?: GitOptions },
): Promise<Buffer> {
  const config: GitOptions["config"] = [
    ...options?.config ?? [],
    ["core.bigFileThreshold", String(maxFileBytes)],
    ["diff.suppressBlankEmpty", "false"],
  ];
  const args = ["diff", ...PLAIN, "--unified=3", ...flags, ...trees, "--", ...paths];
  return git.bytes(args, { ...options, config });
}

export class WorktreeDiff {
  private constructor(private git: Git, private options: GitOptions, private folder: string) {}

  static open<T>(git: Git, scratch: string, job: (diff: WorktreeDiff) => Promise<T>): Promise<T> {
    return inScratch(
      scratch,
      async (folder) => job(new WorktreeDiff(git, await indexWithUntracked(git, folder), folder)),
    );
  }

  /** What to compare with to see the branch's own work. Only git under `env` is sure to have it. */
  async start(position: Position): Promise<{ commit: string; env: Environment }> {
    const env = await objectsAside(this.git, this.folder);
    this.options = { ...this.options, env: { ...this.options.env, ...env } };
    return { commit: await startOfOwnWork(this.git, position, env), env };
  }

  patch(commit: string, form: PatchForm): Promise<Buffer> {
    return patchOf(this.git, [commit], { ...form, options: this.options });
  }

  async summary(commit: string): Promise<Summary> {
    const text = await this.#run(["--find-renames", "--numstat", "-z", commit]);
    const summary: Summary = { files: 0, added: 0, removed: 0, paths: [], renames: [] };
    const records = text.matchAll(/([-\d]+)\t([-\d]+)\t(?:\0([^\0]*)\0)?([^\0]*)\0/g);
    await mapInSlices(records, ([, added, removed, oldPath, path]) => {
      summary.files++;
      summary.added += Number(added) || 0;
      summary.removed += Number(removed) || 0;
      summary.paths.push(...oldPath ? [oldPath, path] : [path]);
      if (oldPath) summary.renames.push([oldPath, path]);
    });
    return summary;
  }

  async uncommitted(): Promise<string[]> {
    return (await this.#run(["--no-renames", "--name-only", "-z", "HEAD"])).split("\0").filter(
      Boolean,
    );
  }

  #run(args: string[]): Promise<string> {
    return this.git.text(["diff", ...PLAIN, ...args, "--"], this.options);
  }
}

/** With the untracked repositories in it, each as one entry. */
export async function uncommittedFiles(git: Git, scratch: string): Promise<string[]> {
  const lists = await Promise.all([
    WorktreeDiff.open(git, scratch, (diff) => diff.uncommitted()),
    untrackedRepositories(git),
  ]);
  return lists.flat();
}

/** An ignored folder is one entry, which ends in a slash. */
export function ignoredPaths(git: Git): Promise<string[]> {
  return git.list(
    ["ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory"],
    {
      env: { GIT_WORK_TREE: git.folder },
    },
  );
}
