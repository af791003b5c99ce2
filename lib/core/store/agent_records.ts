import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import {
  AgentId,
  Choice,
  InnerPath,
  ObjectId,
  Prompt,
  RefName,
  Revision,
  Slug,
  Title,
  Uuid,
} from "../../base/text/checked.ts";
import type { PullRequestSummary } from "../git/pull_request.ts";
import { durably } from "./database.ts";

/** How an agent's last run ended. A run that has none was cut short with the daemon. */
const ENDINGS = [
  "stopped",
  "exited",
  "crashed",
  "outdated",
  "daemon-stopped",
  "setup-failed",
  "archived",
] as const;
export type Ending = (typeof ENDINGS)[number];

const Repo = z.string().startsWith("/");

const CHOSEN = {
  /** Null is the default CLI, and the CLI's own model and effort. */
  cli: Choice.nullable().catch(null),
  model: Choice.nullable().catch(null),
  effort: Choice.nullable().catch(null),
  /** A copy of what is sealed, for when there is no keyring. A 0 lifts nothing. */
  contained: z.literal([0, 1]).default(0).catch(1),
};

const ProjectRecord = z.object({ repo: Repo, ...CHOSEN });
export type ProjectRecord = z.infer<typeof ProjectRecord>;

export const AgentRecord = z.object({
  id: AgentId,
  title: Title.catch("Untitled"),
  /** 1 while its title is only its prompt's first words, which the CLI's own may replace. */
  isTitleDraft: z.literal([0, 1]).catch(0),
  repo: Repo,
  /** Two names below the worktrees folder, so that no record can point anywhere else. */
  folder: z.string()
    .refine((path) => z.tuple([Slug, Slug]).safeParse(path.split("/")).success),
  branch: RefName,
  base: Revision.catch("HEAD"),
  /** The newest commit that it had from the base as it began. An early agent has none. */
  startCommit: ObjectId.nullable().catch(null),
  /** Where in the worktree its CLI runs, if not at the top. */
  subfolder: InnerPath.nullable().catch(null),
  ...CHOSEN,
  /** Null follows the project. The seal says what is allowed, so this can only tighten. */
  mode: z.enum(["manual", "plan", "accept-edits", "auto"]).nullable().default(null).catch("manual"),
  /** The CLI's id for the conversation. */
  conversation: Uuid,
  /** Where the CLI said that it keeps it. Empty if it has not said, and null before a prompt. */
  transcript: z.string().nullable().catch(null),
  /** The first prompt, until the CLI has taken it. */
  prompt: Prompt.nullable().catch(null),
  createdAt: z.iso.datetime(),
  /** A worktree that Pond did not make and never removes. It is used in place of `folder`. */
  adopted: Repo.nullable(),
  /** The branch that Pond made for it, if any. */
  madeBranch: RefName.nullable().catch(null),
  /** Its newest commit that the base once lacked. When the base has it, the work is merged. */
  ownCommit: ObjectId.nullable().catch(null),
  /** Its pull request as GitHub last gave it: the number, state and address, with spaces between. */
  pullRequest: z.string().regex(/^\d{1,10} (draft|open|merged|closed) https?:\/\/\S{1,8192}$/)
    .nullable().catch(null),
  /** The pull request from a fork that it started from, which its branch's name does not lead to. */
  forkPull: z.int().min(1).nullable().catch(null),
  /** The issue that it started from. */
  issue: z.int().min(1).nullable().catch(null),
  /** The commit that GitHub last merged, a space, and the commit that this made in the base. */
  landed: z.string().regex(/^[0-9a-f]{40,64} [0-9a-f]{40,64}$/).nullable().catch(null),
  port: z.int().min(1024).max(65_526),
  /** 1 until the included files are copied and the setup command has succeeded. */
  setupDue: z.literal([0, 1]).catch(0),
  /** 1 for someone else's code, for which setup is never due until the owner has asked for it. */
  isForeign: z.literal([0, 1]).catch(1),
  /** 0 once it was told to load none of the repository's settings. */
  repoSettings: z.literal([0, 1]).catch(0),
  /** The skill whose text is in its conversation, until the owner ends it. */
  skill: Slug.nullable().catch("unknown"),
  ending: z.enum(ENDINGS).nullable().catch(null),
  statusSince: z.iso.datetime(),
});
export type AgentRecord = z.infer<typeof AgentRecord>;

export function storedForm(pullRequest?: PullRequestSummary | null): string | null {
  return pullRequest ? `${pullRequest.number} ${pullRequest.state} ${pullRequest.url}` : null;
}

export function pullRequestIn({ pullRequest }: AgentRecord): PullRequestSummary | null {
  if (!pullRequest) return null;
  const [number, state, url] = pullRequest.split(" ");
  return { number: Number(number), url, state: state as PullRequestSummary["state"] };
}

const COLUMNS = Object.keys(AgentRecord.shape);

/** Projects and agents as they are stored. A row that fails its check is left alone, unused. */
export class AgentRecords {
  constructor(private database: DatabaseSync) {}

  agents(): AgentRecord[] {
    return this.database.prepare("SELECT * FROM agents ORDER BY createdAt, rowid").all()
      .flatMap((row) => AgentRecord.safeParse(row).data ?? []);
  }

  add(record: AgentRecord): void {
    const values = COLUMNS.map((name) => `:${name}`);
    const insert = this.database.prepare(`INSERT INTO agents (${COLUMNS}) VALUES (${values})`);
    durably(this.database, () => insert.run(record));
  }

  update(record: AgentRecord): void {
    const changes = COLUMNS.map((name) => `${name} = :${name}`);
    this.database.prepare(`UPDATE agents SET ${changes} WHERE id = :id`).run(record);
  }

  remove(id: string): void {
    this.database.prepare("DELETE FROM feed WHERE agent = ?").run(id);
    this.database.prepare("DELETE FROM agents WHERE id = ?").run(id);
  }

  projects(): ProjectRecord[] {
    return this.database.prepare("SELECT * FROM projects ORDER BY rowid").all()
      .flatMap((row) => ProjectRecord.safeParse(row).data ?? []);
  }

  saveProject(project: ProjectRecord): void {
    this.database.prepare(
      `INSERT INTO projects (repo, cli, model, effort, contained)
       VALUES (:repo, :cli, :model, :effort, :contained)
       ON CONFLICT DO UPDATE SET cli = :cli, model = :model, effort = :effort, contained = :contained`,
    ).run(project);
  }

  removeProject(repo: string): void {
    this.database.prepare("DELETE FROM projects WHERE repo = ?").run(repo);
  }
}
