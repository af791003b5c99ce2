/** For each output file that was copied: what was copied, and the project's files that it replaced. */
import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { smallText, writeDurably } from "../../base/files.ts";
import { InnerPath } from "../../base/text/checked.ts";

export interface Copy {
  /** In the project. */
  path: string;
  /** Of the bytes last copied there. */
  digest: string;
  /** Files in `folder`, the newest last. */
  kept: string[];
}

export function digestOf(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export class Copies {
  /** Beside the workspace, where no command of the skill can reach. */
  readonly folder: string;

  constructor(workspace: string) {
    this.folder = `${dirname(workspace)}/copied`;
  }

  of(path: string): Copy {
    return this.#read(`${digestOf(path)}.json`) ?? { path, digest: "", kept: [] };
  }

  async all(): Promise<Copy[]> {
    const entries = await Array.fromAsync(Deno.readDir(this.folder)).catch(() => []);
    return entries.filter(({ name }) => name.endsWith(".json"))
      .flatMap(({ name }) => this.#read(name) ?? []).sort((a, b) => a.path < b.path ? -1 : 1);
  }

  async save(copy: Copy): Promise<void> {
    await Deno.mkdir(this.folder, { recursive: true, mode: 0o700 });
    const bytes = new TextEncoder().encode(JSON.stringify(copy));
    await writeDurably(`${this.folder}/${digestOf(copy.path)}.json`, bytes);
  }

  /** Adds `file`, as it is now, to what is kept. */
  async keep(copy: Copy, file: string): Promise<Copy> {
    const name = crypto.randomUUID();
    await Deno.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await Deno.copyFile(file, `${this.folder}/${name}`);
    const next = { ...copy, kept: [...copy.kept, name] };
    await this.save(next);
    return next;
  }

  /** Any process of the user's can edit these files. */
  #read(name: string): Copy | null {
    try {
      const { path, digest, kept } = JSON.parse(smallText(`${this.folder}/${name}`) ?? "");
      const names = kept.filter((one: string) => /^[0-9a-f-]{36}$/.test(one));
      return { path: InnerPath.parse(path), digest, kept: names };
    } catch {
      return null;
    }
  }
}
