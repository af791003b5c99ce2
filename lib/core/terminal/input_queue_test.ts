import assert from "node:assert/strict";
import { InputQueue, MAX_QUEUED_ANSWER_BYTES, MAX_QUEUED_INPUT_BYTES } from "./input_queue.ts";

const bytes = (text) => new TextEncoder().encode(text);

/** A queue into a program that reads nothing until `room` is raised, and then so much at a time. */
function setUp() {
  const program = { room: 0, read: "" };
  const queue = new InputQueue((offered) => {
    const taken = offered.subarray(0, program.room);
    program.read += new TextDecoder().decode(taken);
    return taken.length;
  });
  return { program, queue };
}

Deno.test("input and answers arrive whole and in order, through short writes", async () => {
  const { program, queue } = setUp();
  const first = bytes("first ");
  queue.input(first);
  first.fill(0);
  queue.answer("answer ");
  const done = queue.input(bytes("last"));
  program.room = 4;
  await done;
  assert.equal(program.read, "first answer last");
});

Deno.test("input past the limit is refused whole, and an answer still gets through", async () => {
  const { program, queue } = setUp();
  const paste = queue.input(bytes("p".repeat(MAX_QUEUED_INPUT_BYTES)));
  assert.throws(() => queue.input(bytes("x")), RangeError);
  queue.answer("answer");
  program.room = Infinity;
  await paste;
  await queue.input(bytes("!"));
  assert.equal(program.read.slice(MAX_QUEUED_INPUT_BYTES), "answer!");
});

Deno.test("answers to a program that never reads stop at the limit, and input still fits", async () => {
  const { program, queue } = setUp();
  for (let i = 0; i < MAX_QUEUED_ANSWER_BYTES; i++) queue.answer("12345678");
  const done = queue.input(bytes("!"));
  program.room = Infinity;
  await done;
  assert.ok(program.read === `${"12345678".repeat(MAX_QUEUED_ANSWER_BYTES / 8)}!`);
});

Deno.test("closing resolves waiting and later writes", async () => {
  const { program, queue } = setUp();
  const waiting = queue.input(bytes("a"));
  queue.close();
  program.room = Infinity;
  await Promise.all([waiting, queue.input(bytes("b"))]);
  assert.equal(program.read, "");
});
