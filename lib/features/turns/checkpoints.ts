/** An agent's checkpoints: commits under refs/pond/turns/, each with the HEAD of its time as parent. */
import * as z from "zod";
import { ObjectId, Uuid } from "../../base/text/checked.ts";
import type { Git } from "../../core/git/git.ts";
import { POND_IDENTITY } from "../../core/git/scratch.ts";
import type { Snapshot } from "./snapshots.ts";

export const TurnNumber = z.int().min(0);
export const Point = z.union([
  z.object({ turn: TurnNumber, before: z.boolean().optional() }),
  z.object({ kept: z.int().min(1) }),
]);

/** The last line of the commit's message. */
const Facts = z.object({
  at: z.iso.datetime(),
  leftOut: z.array(z.string()),
  /** The CLI's id for the conversation, which `/clear` changes. */
  conversation: Uuid,
  /** Where the files were put back to, just after this. */
  to: Point.optional(),
  isFork: z.literal(true).optional(),
});
export type Facts = z.infer<typeof Facts>;

export interface Checkpoint extends Snapshot, Facts {
  commit: string;
  head: string;
}

type Numbered = "start" | "end" | "kept";
/**
 * "latest" keeps git from collecting what the snapshots' index names. "untold" is there until the
 * agent has been told of a rewind or a fork, and "unfinished" while files are being put back.
 */
export type Name = `${Numbered}-${number}` | "latest" | "reviewed" | "untold" | "unfinished";

export class Checkpoints {
  #prefix: string;

  constructor(readonly git: Git, agent: string) {
    this.#prefix = `refs/pond/turns/${agent}/`;
  }

  /** Those that cannot be read are left out, since an agent can write refs. */
  async list(only?: Name): Promise<Map<Name, Checkpoint>> {
    const format = "--format=%(refname:lstrip=4) %(objectname) %(tree) %(parent) %(body)";
    const text = await this.git.text(["for-each-ref", format, this.#prefix + (only ?? "")]);
    const found = new Map<Name, Checkpoint>();
    for (const [, name, commit, tree, head, json] of text.matchAll(LISTED)) {
      const facts = Facts.safeParse(parsed(json)).data;
      if (facts && ObjectId.safeParse(head).success) {
        found.set(name as Name, { ...facts, commit, tree, head });
      }
    }
    return found;
  }

  /** Git may collect it until `set` has named it. */
  write(snapshot: Snapshot, facts: Omit<Facts, "leftOut">): Promise<string> {
    const { tree, leftOut } = snapshot;
    return this.git.text(["commit-tree", "--no-gpg-sign", "-p", "HEAD", tree], {
      input: `Pond's checkpoint of an agent's files\n\n${JSON.stringify({ ...facts, leftOut })}\n`,
      env: POND_IDENTITY,
      config: [["i18n.commitEncoding", "UTF-8"]],
    });
  }

  /** All or none. A null removes the name. */
  async set(names: Partial<Record<Name, string | null>>): Promise<void> {
    const input = Object.entries(names).map(([name, commit]) =>
      commit ? `update ${this.#prefix}${name} ${commit}\n` : `delete ${this.#prefix}${name}\n`
    ).join("");
    await this.git.text(["update-ref", "--no-deref", "--stdin"], {
      input,
      config: [["core.logAllRefUpdates", "false"]],
    });
  }

  async removeAll(): Promise<void> {
    const format = "--format=delete %(refname)%0a";
    const input = (await this.git.text(["for-each-ref", format, this.#prefix])).replace(
      /\n+/g,
      "\n",
    );
    await this.git.text(["update-ref", "--no-deref", "--stdin"], { input });
  }
}

const LISTED = /^([a-z]+(?:-[1-9]\d{0,8})?) (\w+) (\w+) (\w+) (\{[^\n]*)/gm;

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/** Those of one kind, by number, oldest first. */
export function numbered(all: Map<Name, Checkpoint>, kind: Numbered): [number, Checkpoint][] {
  return [...all].filter(([name]) => name.startsWith(`${kind}-`))
    .map(([name, found]): [number, Checkpoint] => [Number(name.slice(kind.length + 1)), found])
    .sort(([a], [b]) => a - b);
}
