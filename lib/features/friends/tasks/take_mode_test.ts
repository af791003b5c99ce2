import assert from "node:assert/strict";
import { DAY_MS } from "../../../base/async/clock.ts";
import { rulesOf } from "./record.ts";
import { keepAuto, nextForAuto, takeMode, withMode } from "./take_mode.ts";

const NONE = rulesOf({ groups: {} }, "group");
const task = (more) => ({
  number: 1,
  status: "open",
  project: "p",
  author: "a",
  byAgent: false,
  doubtful: false,
  ...more,
});
const set = (mode, scope) => ({ mode, ...scope });
const auto = (scope, members = ["a"], projects = ["p"]) => ({
  ...set("auto", scope),
  ticked: projects.map((project) => ({ project, repo: "/clone", members })),
});
const [P, A, PA] = [{ project: "p" }, { member: "a" }, { project: "p", member: "a" }];

const MODES = [
  ["Ask is the default", [], {}, "ask"],
  ["the group's setting holds", [set("off")], {}, "off"],
  ["a project beats the group", [set("off"), set("ask", P)], {}, "ask"],
  ["a member beats a project", [set("off", A), auto(P)], {}, "off"],
  ["a member in a project beats a member", [set("off", A), auto(PA)], {}, "auto"],
  ["another project's setting does not count", [set("off", { project: "q" })], {}, "ask"],
  ["another member's setting does not count", [set("off", { member: "b" })], {}, "ask"],
  ["a cleared setting gives way", [set("off"), set("ask", A), set(null, A)], {}, "off"],
  ["Auto takes a ticked member's task", [auto()], {}, "auto"],
  ["a member who was not ticked, or joined later, stays on Ask", [auto()], { author: "b" }, "ask"],
  ["a project that was linked later stays on Ask", [auto()], { project: "q" }, "ask"],
  ["never an agent's task", [auto()], { byAgent: true }, "ask"],
  ["never your own", [auto({}, ["me"])], { author: "me" }, "ask"],
  ["ticking again replaces the ticks", [auto(), auto({}, ["b"])], {}, "ask"],
  ["setting one member keeps the others", [auto(), auto({ member: "b" }, ["b"])], {}, "auto"],
  [
    "clearing an Ask does not bring Auto back unwarned",
    [auto(), set("ask", A), set(null, A)],
    {},
    "ask",
  ],
  ["turning Auto off ends it", [auto(), set("ask")], {}, "ask"],
];

for (const [name, changes, details, expected] of MODES) {
  Deno.test(`take mode: ${name}`, () =>
    assert.equal(takeMode(changes.reduce(withMode, NONE), task(details), "me"), expected));
}

Deno.test("take mode: a member who left and came back is on Ask", () => {
  assert.equal(takeMode(keepAuto(withMode(NONE, auto()), () => false), task(), "me"), "ask");
});

const NOW = 10 * DAY_MS;
const starts = (count, ago) => Array(count).fill(NOW - ago);
const AUTO = [
  ["takes the oldest", {}, { tasks: [task({ number: 4 }), task({ number: 5 })] }, 4],
  [
    "passes over what it may not take",
    {},
    { tasks: [task({ author: "b" }), task({ number: 2 })] },
    2,
  ],
  ["leaves a task that is not open", {}, { tasks: [task({ status: "taken" })] }, null],
  ["leaves a task from before a gap", {}, { tasks: [task({ doubtful: true })] }, null],
  ["takes no task twice", { taken: [1] }, {}, null],
  ["waits for the relay", {}, { isReady: false }, /up to date/],
  ["waits near the usage limit", {}, { usageWaitUntil: NOW + 1 }, /usage limit/],
  ["goes on once usage has reset", {}, { usageWaitUntil: NOW }, 1],
  ["runs one at a time by default", { held: [9] }, {}, /finished or given back/],
  ["runs up to its limit at a time", { atOnce: 3, held: [8, 9] }, {}, 1],
  ["makes a fifth start in a day by default", { starts: starts(4, 1) }, {}, 1],
  ["makes no sixth", { starts: starts(5, DAY_MS - 1) }, {}, /5 starts/],
  ["forgets a start after a day", { starts: starts(5, DAY_MS) }, {}, 1],
  [
    "counts a start that lies ahead of the clock",
    { aDay: 1, starts: starts(1, -DAY_MS) },
    {},
    /its start for/,
  ],
];

for (const [name, more, facts, expected] of AUTO) {
  Deno.test(`Auto ${name}`, () => {
    const rules = { ...NONE, ...withMode(NONE, auto()), ...more };
    const verdict = nextForAuto({
      rules,
      tasks: [task()],
      me: "me",
      now: NOW,
      isReady: true,
      usageWaitUntil: 0,
      ...facts,
    });
    if (expected instanceof RegExp) assert.match(verdict.wait, expected);
    else assert.equal(verdict && verdict.take.number, expected);
  });
}
