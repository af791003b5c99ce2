/** Every group's tasks. Each row is sealed to its place, so an edit cannot forge a task. */
import { createHash } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { durably } from "../../../core/store/database.ts";
import type { Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import type { FriendsEvent } from "../service/types.ts";
import { advance, isUnfinished } from "./advance.ts";
import { ENDED_TASKS_KEPT, MAX_UNFINISHED_TASKS } from "./limits.ts";
import { fromMessage } from "./posts.ts";

export type TaskName = Pick<Task, "group" | "number">;

interface Entry {
  task: Task;
  /** The position of the last post that changed it. Events can come again after a crash. */
  at: number;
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
    return [...this.#groups.get(group)?.values() ?? []].map(({ task }) => task);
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
    return body;
  }

  apply(events: FriendsEvent[], now: number): void {
    this.#change(() => events.forEach((event) => this.#applyOne(event, now)));
  }

  /** Nobody can cancel a former member's tasks, so they go, but for those that `me` has taken. */
  keepOnly(group: string, { members, me }: { members: string[]; me: string }): void {
    const orphans = this.of(group).filter(({ author, taker }) =>
      !members.includes(author) && taker !== me
    );
    if (orphans.length > 0) this.#change(() => orphans.forEach((task) => this.#drop(task)));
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

  #applyOne(event: FriendsEvent, now: number): void {
    if (event.type === "post") this.#applyPost(event, now);
    else if (event.type === "group-left") this.of(event.group).forEach((task) => this.#drop(task));
    else if (event.type === "problem" && MISSING_HISTORY.includes(event.problem)) {
      this.#doubt(event.group ? [event.group] : this.#groups.keys());
    }
  }

  #doubt(groups: Iterable<string>): void {
    for (const group of groups) {
      for (const { task, at } of this.#groups.get(group)?.values() ?? []) {
        if (isUnfinished(task)) this.#put({ task: { ...task, doubtful: true }, at });
      }
    }
  }

  #applyPost(event: FriendsEvent & { type: "post" }, now: number): void {
    const { group, position, author } = event;
    const post = fromMessage(event);
    if (!post) return;
    const tasksOf = (author: string) => this.of(group).filter((task) => task.author === author);
    if (post.kind === "task") {
      // One that was over its author's share must stay out when it comes again after room was made.
      const isRepeat = this.#groups.get(group)?.values().some(({ at }) => at >= position);
      if (isRepeat || tasksOf(author).filter(isUnfinished).length >= MAX_UNFINISHED_TASKS) return;
      const { kind: _, body, ...details } = post;
      const task: Task = {
        ...details,
        group,
        number: position,
        author,
        postedAt: new Date(Math.min(event.time, now)).toISOString(),
        status: "open",
        taker: null,
        progress: null,
        summary: null,
        result: null,
        doubtful: false,
      };
      this.database.prepare("INSERT OR REPLACE INTO tasks VALUES (?, ?, x'', ?)")
        .run(group, position, this.#seal(task, "body", body));
      return this.#put({ task, at: position });
    }
    const entry = this.#groups.get(group)?.get(post.task);
    const change = entry && position > entry.at && advance(entry.task, post, author);
    if (!change) return;
    this.#put({ task: { ...entry.task, ...change }, at: position });
    const endedAt = ({ number }: Task) => this.#groups.get(group)!.get(number)!.at;
    tasksOf(entry.task.author).filter((task) => !isUnfinished(task))
      .sort((a, b) => endedAt(b) - endedAt(a)).slice(ENDED_TASKS_KEPT).forEach((task) =>
        this.#drop(task)
      );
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
      if (entry) this.#remember(entry);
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
