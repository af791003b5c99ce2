/** Every group's tasks. Each row is sealed to its place, so an edit cannot forge a task. */
import { createHash } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { durably } from "../../../core/store/database.ts";
import type { Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import type { FriendsEvent } from "../service/types.ts";
import { advance, isUnfinished, withMembers } from "./advance.ts";
import { unescaped } from "./clean.ts";
import { ENDED_TASKS_KEPT, FORMER_TASKS_KEPT, MAX_UNFINISHED_TASKS } from "./limits.ts";
import { fromMessage, type TaskPost } from "./posts.ts";

export type TaskName = Pick<Task, "group" | "number">;

interface Entry {
  task: Task;
  /** The position of the last post that changed it. Events can come again after a crash. */
  at: number;
  /** The position of the post that finished it. */
  finishedAt?: number;
  /** The first release stored it, with the prompt's escapes in its body. */
  isEscaped?: true;
}

/** What one event did to one task. A post that had no effect has no `after`. */
export interface Outcome {
  event: FriendsEvent;
  /** Missing when the members changed. */
  post?: TaskPost;
  before?: Task;
  after?: Task;
}

const MISSING_HISTORY = ["gap", "fork", "lost"];

export class TaskBook {
  #groups = new Map<string, Map<number, Entry>>();

  /** `digest` is the one last sealed. With another, an older row may have been put back. */
  constructor(private database: DatabaseSync, private key: Uint8Array, digest: string) {
    this.#load();
    if (this.digest !== digest) this.#change(() => this.#doubt(this.#groups.keys()));
  }

  get digest(): string {
    const lines = [...this.#groups.values()].flatMap((entries) =>
      [...entries.values()].map(({ task, at }) =>
        `${task.group} ${task.number} ${at} ${task.doubtful}`
      )
    );
    return lines.length === 0
      ? ""
      : createHash("sha256").update(lines.sort().join("\n")).digest("base64");
  }

  /** Oldest first. */
  of(group: string): Task[] {
    return this.#entries(group).map(({ task }) => task);
  }

  find({ group, number }: TaskName): Task | undefined {
    return this.#groups.get(group)?.get(number)?.task;
  }

  get(name: TaskName): Task {
    const task = this.find(name);
    if (!task) throw refusal("no-such-task");
    return task;
  }

  /** Bodies stay on disk until one is wanted. */
  body(name: TaskName): string {
    const row = this.database.prepare("SELECT body FROM tasks WHERE groupId = ? AND number = ?")
      .get(name.group, name.number);
    const body = this.#open<string>(name, "body", row?.body);
    if (body === null) throw refusal("no-such-task");
    return this.#groups.get(name.group)?.get(name.number)?.isEscaped ? unescaped(body) : body;
  }

  /** The position of the last post that changed one of the group's tasks. */
  reach(group: string): number {
    return Math.max(0, ...this.#entries(group).map(({ at }) => at));
  }

  apply(events: FriendsEvent[], now: number): Outcome[] {
    const outcomes: Outcome[] = [];
    this.#change(() => events.forEach((event) => outcomes.push(...this.#applyOne(event, now))));
    return outcomes;
  }

  #entries(group: string): Entry[] {
    return [...this.#groups.get(group)?.values() ?? []];
  }

  /** Makes all of a change or none, and returns once the disk has it. */
  #change(work: () => void): void {
    durably(this.database, () => {
      this.database.exec("BEGIN");
      try {
        work();
        this.database.exec("COMMIT");
      } catch (error) {
        if (this.database.isTransaction) this.database.exec("ROLLBACK");
        this.#load();
        throw error;
      }
    });
  }

  #applyOne(event: FriendsEvent, now: number): Outcome[] {
    if (event.type === "post") return this.#applyPost(event, now);
    if (event.type === "group-changed") return this.#applyRoster(event);
    if (event.type === "group-left") this.of(event.group).forEach((task) => this.#drop(task));
    if (event.type === "problem" && MISSING_HISTORY.includes(event.problem)) {
      this.#doubt(event.group ? [event.group] : this.#groups.keys());
    }
    return [];
  }

  #doubt(groups: Iterable<string>): void {
    for (const entry of [...groups].flatMap((group) => this.#entries(group))) {
      const { task } = entry;
      if (isUnfinished(task)) this.#put({ ...entry, task: { ...task, doubtful: true } });
    }
  }

  #applyRoster(event: FriendsEvent & { type: "group-changed" }): Outcome[] {
    if (!event.roster) return [];
    const { position, members } = event.roster;
    const outcomes = this.#entries(event.group).flatMap((entry) => {
      const change = position > entry.at && withMembers(entry.task, members);
      return change ? { event, ...this.#update(entry, change, position) } : [];
    });
    this.#trim(event.group, ({ author }) => !members.includes(author), FORMER_TASKS_KEPT);
    return outcomes;
  }

  #applyPost(event: FriendsEvent & { type: "post" }, now: number): Outcome[] {
    const { group, position, author } = event;
    const post = fromMessage(event);
    // Also one that had no effect must have none when it comes again, after room was made.
    if (!post || position <= this.reach(group)) return [];
    if (post.kind === "task") return [{ event, post, after: this.#add(event, post, now) }];
    const named = this.#entries(group).filter(({ task, finishedAt = 0 }) =>
      post.kind === "bar" ? isUnfinished(task) || finishedAt > post.seen : task.number === post.task
    );
    const outcomes = named.flatMap((entry) => {
      const change = advance(entry.task, post, author);
      return change ? { event, post, ...this.#update(entry, change, position) } : [];
    });
    if (outcomes.length === 0) return [{ event, post }];
    this.#trim(group, (task) => task.author === outcomes[0].after.author, ENDED_TASKS_KEPT);
    return outcomes;
  }

  #add(
    { group, position, author, time }: FriendsEvent & { type: "post" },
    { kind: _, body, ...details }: TaskPost & { kind: "task" },
    now: number,
  ): Task | undefined {
    const own = this.of(group).filter((task) => task.author === author && isUnfinished(task));
    if (own.length >= MAX_UNFINISHED_TASKS) return;
    const task: Task = {
      ...details,
      group,
      number: position,
      author,
      postedAt: new Date(Math.min(time, now)).toISOString(),
      status: "open",
      taker: null,
      progress: null,
      summary: null,
      result: null,
      doubtful: false,
    };
    this.database.prepare("INSERT OR REPLACE INTO tasks VALUES (?, ?, x'', ?)")
      .run(group, position, this.#seal(task, "body", body));
    this.#put({ task, at: position });
    return task;
  }

  #update(entry: Entry, change: Partial<Task>, at: number): { before: Task; after: Task } {
    const task = { ...entry.task, ...change };
    this.#put({ ...entry, task, at, ...change.status === "done" && { finishedAt: at } });
    return { before: entry.task, after: task };
  }

  /** Of the ended tasks that match, keeps those that changed last. */
  #trim(group: string, matches: (task: Task) => boolean, kept: number): void {
    this.#entries(group).filter(({ task }) => matches(task) && !isUnfinished(task))
      .sort((a, b) => b.at - a.at).slice(kept).forEach(({ task }) => this.#drop(task));
  }

  #put(entry: Entry): void {
    const { task } = entry;
    this.database.prepare("UPDATE tasks SET task = ? WHERE groupId = ? AND number = ?")
      .run(this.#seal(task, "task", entry), task.group, task.number);
    this.#remember(entry);
  }

  #remember(entry: Entry): void {
    const { group, number } = entry.task;
    if (!this.#groups.has(group)) this.#groups.set(group, new Map());
    this.#groups.get(group)!.set(number, entry);
  }

  #drop({ group, number }: TaskName): void {
    this.database.prepare("DELETE FROM tasks WHERE groupId = ? AND number = ?").run(group, number);
    this.#groups.get(group)?.delete(number);
  }

  #load(): void {
    this.#groups.clear();
    const rows = this.database.prepare("SELECT groupId, number, task FROM tasks ORDER BY number");
    for (const { groupId, number, task } of rows.all()) {
      const entry = this.#open<Entry>(
        { group: String(groupId), number: Number(number) },
        "task",
        task,
      );
      if (entry) this.#remember(entry.task.barred ? entry : fromFirstRelease(entry));
    }
  }

  #cipher({ group, number }: TaskName, column: string) {
    const place = new TextEncoder().encode(JSON.stringify(["pond task 1", group, number, column]));
    return managedNonce(xchacha20poly1305)(this.key, place);
  }

  #seal(name: TaskName, column: string, value: unknown): Uint8Array {
    return this.#cipher(name, column).encrypt(new TextEncoder().encode(JSON.stringify(value)));
  }

  #open<T>(name: TaskName, column: string, sealed: unknown): T | null {
    try {
      return JSON.parse(
        new TextDecoder().decode(this.#cipher(name, column).decrypt(sealed as Uint8Array)),
      );
    } catch {
      return null;
    }
  }
}

function fromFirstRelease({ task, at }: Entry): Entry {
  const texts = {
    title: unescaped(task.title),
    progress: task.progress && unescaped(task.progress),
    summary: task.summary && unescaped(task.summary),
  };
  return { task: { ...task, ...texts, barred: [] }, at, isEscaped: true };
}
