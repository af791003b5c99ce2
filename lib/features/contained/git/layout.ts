/** The files of one agent's private git folder. Only `repository` is the agent's to write. */
import { existsSync } from "node:fs";
import * as z from "zod";
import { smallJson } from "../../../base/files.ts";
import { withRealParents } from "../../../base/paths.ts";
import { ObjectId, RefName } from "../../../base/text/checked.ts";
import { writeWhole } from "../../../core/sandbox/shell.ts";
import type { Home } from "../../../os/home.ts";

/** What both sides had when they last agreed. `tree` is what was staged. */
const Agreed = z.object({ branch: RefName, commit: ObjectId, tree: ObjectId.nullable() });
export type Agreed = z.infer<typeof Agreed>;

export class Layout {
  readonly top: string;
  /** The git folder. Nothing in it is trusted, and no git outside a sandbox ever opens it. */
  readonly repository: string;
  /** What the agent may read: `template`, `bin`, `pointer` and the user's ignore rules. */
  readonly shown: string;
  /** What `repository` starts with, and is put back to at each start. */
  readonly template: string;
  readonly bin: string;
  readonly pointer: string;
  /** The user's refs, as they were last copied in. */
  readonly mirrored: string;
  /** There while the agent is not contained, when nothing is exchanged. */
  readonly retired: string;
  /** Emptied by each daemon. It holds Pond's own sandbox for this folder. */
  readonly scratch: string;
  /** Writable in that sandbox alone. */
  readonly temp: string;

  constructor(home: Home, agent: string) {
    const top = this.top = withRealParents(`${home.root}/private-git/${agent}`);
    this.repository = `${top}/repository`;
    this.shown = `${top}/shown`;
    this.template = `${this.shown}/template`;
    this.bin = `${this.shown}/bin`;
    this.pointer = `${this.shown}/pointer`;
    this.mirrored = `${top}/mirrored`;
    this.retired = `${top}/retired`;
    this.scratch = `${top}/scratch`;
    this.temp = `${this.scratch}/temp`;
  }

  get isInUse(): boolean {
    return existsSync(this.repository) && !existsSync(this.retired);
  }

  get agreed(): Agreed | null {
    return Agreed.safeParse(smallJson(`${this.top}/agreed`)).data ?? null;
  }

  agree(agreed: Agreed): void {
    writeWhole(`${this.top}/agreed`, JSON.stringify(agreed));
  }
}

export function removeAll(path: string): Promise<void> {
  return Deno.remove(path, { recursive: true }).catch((error) => {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  });
}
