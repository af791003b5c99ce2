import assert from "node:assert/strict";
import { LIGHT_BURST, TURN_MS } from "./limits.ts";
import { Turns } from "./turns.ts";

const POST = { group: "g", kind: "post" };

function withFlooder() {
  const clock = { time: 0, now: () => clock.time };
  const turns = new Turns(1000, clock);
  for (let count = 0; count < LIGHT_BURST; count++) turns.won("g", "flooder");
  return { turns, clock };
}

Deno.test("a heavy member stands back until the loser of a race has had its turn", () => {
  const { turns } = withFlooder();
  assert.ok(turns.admit("g", "flooder"));
  turns.lost(POST, "slow");
  assert.deepEqual(["flooder", "slow", "other"].map((who) => turns.admit("g", who)), [
    false,
    true,
    true,
  ]);
  assert.ok(turns.admit("another group", "flooder"));
  turns.won("g", "slow");
  assert.ok(turns.admit("g", "flooder"));
});

Deno.test("a turn that is not taken runs out", () => {
  const { turns, clock } = withFlooder();
  turns.lost(POST, "gone");
  clock.time += TURN_MS;
  assert.ok(turns.admit("g", "flooder"));
});

Deno.test("a heavy member is owed no turn, unless it is the admin with a roster", () => {
  const { turns } = withFlooder();
  for (let count = 0; count < LIGHT_BURST; count++) turns.won("g", "busy");
  turns.lost(POST, "busy");
  assert.ok(turns.admit("g", "flooder"));
  turns.lost({ ...POST, kind: "roster" }, "busy");
  assert.ok(!turns.admit("g", "flooder"));
});
