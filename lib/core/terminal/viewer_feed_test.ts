import assert from "node:assert/strict";
import { MAX_CHUNK_BYTES, MAX_UNACKNOWLEDGED_BYTES, ViewerFeed } from "./viewer_feed.ts";

const encoder = new TextEncoder();

function setUp(history = "history", options) {
  const timers = new Set();
  let now = 0;
  const clock = {
    now: () => now,
    after(ms, call) {
      const timer = { at: now + ms, call };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };
  const got = [];
  let owed = 0;
  const viewer = {
    reset: () => got.push("reset"),
    data(bytes) {
      owed += bytes.length;
      got.push(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    },
  };
  const screen = {
    size: { cols: 80, rows: 24 },
    redraw: (options) => encoder.encode(options.history ? history : "screen"),
  };
  const feed = new ViewerFeed(viewer, screen, clock, options);
  return {
    feed,
    timers,
    taken: () => got.splice(0),
    print(text) {
      feed.add(encoder.encode(text));
      feed.sendSoon();
    },
    flood() {
      for (let i = 0; i < 40; i++) this.print("x".repeat(MAX_CHUNK_BYTES));
    },
    ackAll() {
      const bytes = owed;
      owed = 0;
      feed.ack(bytes);
    },
    pass(ms) {
      now += ms;
      for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.call();
    },
  };
}

Deno.test("the first output goes at once, and what follows closely goes in one piece", () => {
  const rig = setUp();
  for (const text of ["a", "b", "c"]) rig.print(text);
  assert.deepEqual(rig.taken(), ["reset", "history", "a"]);
  rig.pass(5);
  assert.deepEqual(rig.taken(), ["bc"]);
  assert.equal(rig.timers.size, 0);
});

Deno.test("output beside the owner's typing is gathered for longer", () => {
  const rig = setUp();
  rig.print("a");
  rig.taken();
  rig.feed.add(encoder.encode("b"));
  rig.feed.sendSoon({ isAside: true });
  rig.pass(100);
  assert.deepEqual(rig.taken(), []);
  rig.pass(100);
  assert.deepEqual(rig.taken(), ["b"]);
});

Deno.test("an echo does not wait behind other output", () => {
  const rig = setUp();
  rig.print("a");
  rig.print("b");
  rig.feed.expectEcho();
  rig.print("k");
  assert.equal(rig.taken().at(-1), "bk");
});

Deno.test("a large redraw comes in chunks of whole characters, and is no reason to skip", () => {
  const history = "—".repeat(MAX_UNACKNOWLEDGED_BYTES);
  const rig = setUp(history);
  rig.print("live");
  const [, ...chunks] = rig.taken();
  assert.ok(chunks.every((chunk) => encoder.encode(chunk).length <= MAX_CHUNK_BYTES));
  assert.ok(chunks.join("") === `${history}live`);
});

Deno.test("a viewer that acknowledges gets a whole flood with no reset", () => {
  const rig = setUp();
  rig.taken();
  for (let i = 0; i < 100; i++) {
    rig.print("x".repeat(MAX_CHUNK_BYTES));
    rig.ackAll();
  }
  assert.equal(rig.taken().join("").length, 100 * MAX_CHUNK_BYTES);
});

Deno.test("a stalled viewer is skipped, costs no timer, and is redrawn when it catches up", () => {
  const rig = setUp();
  rig.taken();
  rig.flood();
  assert.equal(rig.taken().join("").length, MAX_UNACKNOWLEDGED_BYTES);
  assert.equal(rig.timers.size, 0);
  rig.pass(1000);
  rig.feed.ack(1);
  assert.deepEqual(rig.taken(), []);
  rig.ackAll();
  rig.print("live");
  assert.deepEqual(rig.taken(), ["reset", "history", "live"]);
});

Deno.test("during a flood a slow viewer gets the screen alone, and history once at the end", () => {
  const rig = setUp();
  rig.taken();
  for (let round = 0; round < 5; round++) {
    rig.flood();
    rig.ackAll();
    rig.print("x".repeat(2 * MAX_CHUNK_BYTES));
    rig.pass(300);
  }
  const redraws = () => rig.taken().filter((text) => text === "screen" || text === "history");
  assert.deepEqual(redraws(), new Array(5).fill("screen"));
  rig.pass(300);
  assert.deepEqual(redraws(), ["history"]);
  assert.equal(rig.timers.size, 0);
});

Deno.test("a viewer that has not asked for history never gets it", () => {
  const rig = setUp("history", { history: false });
  for (const pause of [0, 1000]) {
    rig.flood();
    rig.pass(pause);
    rig.ackAll();
    rig.pass(1000);
  }
  assert.deepEqual(rig.taken().filter((text) => /^(screen|history)$/.test(text)), [
    "screen",
    "screen",
    "screen",
  ]);
});

Deno.test("a closed feed sends nothing more", () => {
  const rig = setUp();
  rig.flood();
  rig.ackAll();
  rig.print("a");
  rig.print("b");
  rig.taken();
  rig.feed.close();
  rig.print("c");
  rig.ackAll();
  assert.equal(rig.timers.size, 0);
  assert.deepEqual(rig.taken(), []);
});
