import assert from "node:assert/strict";
import * as fc from "fast-check";
import { identify } from "./identify.ts";

const DAEMON = 10;
const TERMINALS = { 11: "live", 12: null };

function identifyIn(rows, pid, uid = 501) {
  const table = new Map(
    rows.map((row) => [row.pid, { session: 2, started: row.pid, zombie: false, ...row }]),
  );
  return identify({ uid, process: table.get(pid) ?? null }, {
    uid: 501,
    daemonPid: DAEMON,
    process: (pid) => table.get(pid) ?? null,
    terminalOwner: ({ pid, started }) => started === pid ? TERMINALS[pid] : undefined,
  });
}

const BASE = [{ pid: 2, parent: 1 }, { pid: DAEMON, parent: 1 }, { pid: 11, parent: DAEMON }, {
  pid: 12,
  parent: DAEMON,
}];

Deno.test("in any process tree, the kind follows from the nearest known ancestor", async () => {
  const kinds = { 2: "shell", [DAEMON]: "nobody", 11: "agent", 12: "nobody" };
  await fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1 }), (choices) => {
      const rows = [...BASE];
      const expected = { ...kinds };
      for (const [index, choice] of choices.entries()) {
        const parent = rows[choice % rows.length].pid;
        rows.push({ pid: 100 + index, parent });
        expected[100 + index] = expected[parent];
      }
      for (const { pid } of rows) assert.equal(identifyIn(rows, pid).kind, expected[pid]);
    }),
    { seed: 1 },
  );
});

Deno.test("what cannot be established is nobody", () => {
  const kind = (row, uid) => identifyIn([...BASE, { pid: 50, ...row }], 50, uid).kind;
  assert.equal(kind({ parent: 11 }), "agent");
  assert.equal(kind({ parent: 11 }, 0), "nobody", "another user");
  assert.equal(kind({ parent: 11, started: 5 }), "nobody", "its parent's pid was reused");
  assert.equal(kind({ parent: 49 }), "nobody", "its parent is gone");
  assert.equal(kind({ parent: 50 }), "nobody", "a loop");
  assert.equal(kind({ parent: 1, session: 11 }), "nobody", "an orphan in an agent's session");
  assert.equal(identifyIn(BASE, 99).kind, "nobody", "it is gone");
});

Deno.test("a reused session id is another session", () => {
  const session = (started) => identifyIn([{ pid: 2, parent: 1, started }], 2).session;
  assert.notEqual(session(2), session(3));
});
