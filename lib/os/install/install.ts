import { existsSync, globSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { BUILD_ID, executable, HELPER_APP, LIBRARY } from "./layout.ts";
import { upgradedUnit } from "./root.ts";

const COPY_CHUNK_BYTES = 1024 * 1024;
const HELD = ["bin/pond*", `${LIBRARY}/**`, `${HELPER_APP}/Contents/**`];

/**
 * The files that the daemon was started from. An upgrade may replace or remove them while agents
 * run, so the daemon keeps each one open, and can put them back in a folder of its own.
 */
export class Install {
  #buildId: string | null;
  #held = new Map<string, Deno.FsFile>();
  #copy?: string;

  constructor(readonly root: string) {
    this.#buildId = this.#readBuildId();
    for (const path of globSync(HELD, { cwd: root })) {
      if (Deno.statSync(`${root}/${path}`).isFile) {
        this.#held.set(path, Deno.openSync(`${root}/${path}`));
      }
    }
  }

  /** A folder that holds working executables: the installed ones, if there are any. */
  get bin(): string {
    if (this.exists) return `${this.root}/bin`;
    if (!this.#copy || !existsSync(this.#copy)) this.#copy = this.#restore();
    return `${this.#copy}/bin`;
  }

  get exists(): boolean {
    return existsSync(executable(this.root, "pond-ptyd"));
  }

  get isOutdated(): boolean {
    return this.#readBuildId() !== this.#buildId;
  }

  /** Calls back when the install may have been replaced. */
  async watch(onChange: () => void): Promise<void> {
    const unit = upgradedUnit(this.root);
    const folders = [dirname(unit), unit, `${this.root}/${LIBRARY}`];
    for await (const { kind, paths } of Deno.watchFs(folders, { recursive: false })) {
      if (kind !== "access" && paths.some((path) => path.startsWith(unit))) onChange();
    }
  }

  removeCopy(): void {
    // The system may have cleared its temporary folder meanwhile.
    if (this.#copy) rmSync(this.#copy, { recursive: true, force: true });
  }

  #readBuildId(): string | null {
    try {
      return readFileSync(`${this.root}/${BUILD_ID}`, "utf8");
    } catch {
      return null;
    }
  }

  #restore(): string {
    const root = Deno.makeTempDirSync({ prefix: "pond-install-" });
    const chunk = new Uint8Array(COPY_CHUNK_BYTES);
    for (const [path, file] of this.#held) {
      const to = `${root}/${path}`;
      const options = { append: true, mode: file.statSync().mode! & 0o700 };
      Deno.mkdirSync(dirname(to), { recursive: true });
      file.seekSync(0, Deno.SeekMode.Start);
      for (let size; (size = file.readSync(chunk));) {
        Deno.writeFileSync(to, chunk.subarray(0, size), options);
      }
    }
    return root;
  }
}
