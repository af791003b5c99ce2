import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openDatabase } from "../../../core/store/database.ts";
import { TaskBook } from "./book.ts";
import { ENDED_TASKS_KEPT, MAX_UNFINISHED_TASKS } from "./limits.ts";
import { toMessage } from "./posts.ts";

const KEY = new Uint8Array(32);
const TASK = {
  kind: "task",
  title: "Title",
  body: "Body",
  project: "p",
  byAgent: false,
  from: null,
};

const events = (posts) =>
  posts.map(([author, post], index) => ({
    type: "post",
    group: "g",
    position: index + 1,
    author,
    time: 0,
    ...toMessage(post),
  }));

function bookWith(posts, book = new TaskBook(openDatabase(":memory:"), KEY, "")) {
  book.apply(events(posts), 0);
  return book;
}

const step = fc.tuple(
  fc.constantFrom("poster", "a", "b"),
  fc.constantFrom("take", "give-back", "cancel", "finish", "progress", "stop-agent")
    .map((kind) => ({ kind, task: 1, summary: "Done", text: "Working" })),
);

Deno.test("only a taker ends a task and only its poster cancels it, and a replay changes nothing", async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      const posts = [["poster", TASK], ...steps];
      const book = bookWith(posts);
      const [task] = book.of("g");
      const did = (who, what) =>
        steps.some(([author, { kind }]) => author === who && kind === what);
      if (task.taker) assert.ok(did(task.taker, "take"));
      if (task.status === "done") assert.ok(did(task.taker, "finish"));
      if (task.status === "cancelled") assert.ok(did("poster", "cancel"));
      assert.deepEqual(bookWith(posts, book).of("g"), [task]);
    }),
    { seed: 9, numRuns: 200 },
  );
});

Deno.test("the first take in the log wins", () => {
  const take = { kind: "take", task: 1 };
  assert.equal(bookWith([["poster", TASK], ["b", take], ["a", take]]).of("g")[0].taker, "b");
});

Deno.test("a bar undoes only what the member finished after the poster blocked them", () => {
  const [early, late] = ["A", "B"].map((letter) => letter.repeat(42) + "A");
  const work = (
    who,
    task,
  ) => [[who, { kind: "take", task }], [who, { kind: "finish", task, summary: "" }]];
  const book = bookWith([
    ["poster", TASK],
    ["poster", TASK],
    ...work(early, 1),
    ...work(late, 2),
    ["other", { kind: "bar", members: [early], seen: 0 }],
    ["poster", { kind: "bar", members: [early, late], seen: 4 }],
    ...work(late, 2),
  ]);
  assert.deepEqual(book.of("g").map(({ status }) => status), ["done", "open"]);
});

Deno.test("a member who floods keeps a bounded share, and pushes out nobody else's", () => {
  const posts = [["poster", TASK], ["poster", { kind: "cancel", task: 1 }]];
  while (posts.length < 400) {
    posts.push(["flooder", TASK], ["flooder", { kind: "cancel", task: posts.length + 1 }]);
  }
  const book = bookWith([...posts, ...Array(200).fill(["flooder", TASK]), ["poster", TASK]]);
  const counts = Object.values(Object.groupBy(book.of("g"), ({ author }) => author)).map((
    { length },
  ) => length);
  assert.deepEqual(counts, [2, ENDED_TASKS_KEPT + MAX_UNFINISHED_TASKS]);
});

Deno.test("a task that was over its author's share stays out when the events come again", () => {
  const posts = [
    ...Array(MAX_UNFINISHED_TASKS + 1).fill(["poster", TASK]),
    ["poster", { kind: "cancel", task: 1 }],
  ];
  const book = bookWith(posts);
  const once = book.of("g");
  assert.deepEqual(bookWith(posts, book).of("g"), once);
});

Deno.test("a gap puts earlier tasks in doubt, and an edited row is dropped", () => {
  const database = openDatabase(":memory:");
  const book = bookWith(
    [["a", TASK], ["a", { ...TASK, body: "Other" }]],
    new TaskBook(database, KEY, ""),
  );
  book.apply([{ type: "problem", problem: "gap", group: "g" }], 0);
  database.exec(
    "UPDATE tasks SET body = (SELECT body FROM tasks WHERE number = 2) WHERE number = 1",
  );
  database.exec("UPDATE tasks SET number = 3 WHERE number = 2");
  const again = new TaskBook(database, KEY, book.digest);
  assert.deepEqual(again.of("g").map(({ number, doubtful }) => [number, doubtful]), [[1, true]]);
  assert.throws(() => again.body({ group: "g", number: 1 }), /no such task/);
});

Deno.test("a row that is put back as it once was is in doubt", () => {
  const database = openDatabase(":memory:");
  const book = bookWith([["a", TASK]], new TaskBook(database, KEY, ""));
  const reopened = () => new TaskBook(database, KEY, book.digest).of("g")[0];
  assert.equal(reopened().doubtful, false);
  const { task } = database.prepare("SELECT task FROM tasks").get();
  bookWith([["a", TASK], ["a", { kind: "cancel", task: 1 }]], book);
  database.prepare("UPDATE tasks SET task = ?").run(task);
  assert.partialDeepStrictEqual(reopened(), { status: "open", doubtful: true });
});
