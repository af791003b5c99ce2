/** One agent's archive. docs/storage.md gives the format. */
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { writeDurably } from "../../base/files.ts";
import { withRealParents } from "../../base/paths.ts";
import { InnerPath, ObjectId, RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import type { Home } from "../../os/home.ts";
import { droppedInArray, droppedInLines, type DroppedList } from "./dropped.ts";
import { refusal } from "./refusals.ts";
import { removeTree } from "./trees.ts";

const FORMAT = 2;

const Manifest = z.object({
  format: z.literal([1, FORMAT]),
  /** The name of git's record of the worktree, under .git/worktrees. */
  record: InnerPath.refine((name) => !name.includes("/")),
  head: ObjectId,
  branch: RefName.nullable(),
  /** Whether the folder had been removed by hand, so that only git's record could be kept. */
  wasMissing: z.boolean(),
  /** For Delete to list. Null if they could not be found. */
  uncommitted: z.array(z.string()).nullable(),
  ignored: z.array(z.string()),
  /** How many files `dropped.jsonl` lists. Format 1 has the list itself here. */
  dropped: z.union([z.int().min(0), z.custom<unknown[]>(Array.isArray)]),
  /** Whether folders that the setup command makes were left out. */
  needsSetup: z.boolean(),
});
export type Manifest = z.infer<typeof Manifest>;

export class Archive {
  readonly folder: string;
  /** The worktree's folder, moved here. While it is here, the archive is the only copy. */
  readonly files: string;
  /** A copy of git's record of the worktree: its index, HEAD, reflog and submodules. */
  readonly record: string;
  /** Keeps git from collecting the objects that the archive needs. */
  readonly ref: string;
  /** Holds what is half copied or half removed, and never the only copy of anything. */
  readonly spare: string;
  /** Beside the worktree, for its folder on the way to or from another file system. */
  readonly transit: string;
  /** An empty file, which is there while tracked files have yet to be removed from `files`. */
  readonly slimming: string;
  readonly #list: string;

  constructor(home: Home, { id, worktree }: Pick<Agent, "id" | "worktree">) {
    this.folder = withRealParents(`${home.archive}/${id}`);
    this.spare = `${this.folder}/draft`;
    this.transit = `${dirname(worktree)}/.moving-${id}`;
    this.files = `${this.folder}/files`;
    this.record = `${this.folder}/git`;
    this.slimming = `${this.folder}/slimming`;
    this.#list = `${this.folder}/dropped.jsonl`;
    this.ref = `refs/pond/archive/${id}`;
  }

  /** Throws if a link leads to it, since Pond would then move or delete files somewhere else. */
  get exists(): boolean {
    const present = [this.folder, this.files].filter(existsSync);
    if (present.some((path) => Deno.realPathSync(path) !== path)) {
      throw refusal("archive-damaged");
    }
    return present.length > 0;
  }

  async read(): Promise<Manifest> {
    const stored = await Deno.readTextFile(`${this.folder}/manifest.json`).then(JSON.parse).catch(
      () => null,
    );
    if (stored?.format > FORMAT) throw refusal("data-newer");
    const manifest = Manifest.safeParse(stored).data;
    if (!manifest) throw refusal("archive-damaged");
    return manifest;
  }

  async dropped({ dropped }: Manifest): Promise<DroppedList> {
    if (Array.isArray(dropped)) return droppedInArray(dropped);
    if (!existsSync(this.#list)) throw refusal("archive-damaged");
    return droppedInLines(await Deno.readFile(this.#list), dropped);
  }

  /** `lines` are those of `dropped.jsonl`. */
  async write(manifest: Omit<Manifest, "format">, lines: Uint8Array[]): Promise<void> {
    const text = JSON.stringify(Manifest.parse({ ...manifest, format: FORMAT }));
    await writeDurably(this.#list, Buffer.concat(lines));
    await writeDurably(`${this.folder}/manifest.json`, new TextEncoder().encode(text));
  }

  /** Call it in the repository's turn, since git deletes one ref at a time. */
  async removeRef(project: Git): Promise<void> {
    await project.text(["update-ref", "-d", this.ref]);
  }

  async removeFolder(): Promise<void> {
    if (!this.exists) return;
    // Only by name, since a link can make any folder pass for the archive folder.
    const written = [this.#list, `${this.folder}/manifest.json`].flatMap((to) => [`${to}.new`, to]);
    const parts = [this.transit, this.files, this.spare, this.record, this.slimming, ...written];
    for (const path of [...parts, `${this.folder}/.DS_Store`]) await removeTree(path);
    await Deno.remove(this.folder).catch(() => {});
  }
}

/** A place beside git's records, from and to which one can be moved in a single step. */
export async function recordInTransit(project: Git, { id }: Agent): Promise<string> {
  const path = `${(await project.folders()).common}/pond-moving-${id}`;
  await removeTree(path);
  return path;
}
