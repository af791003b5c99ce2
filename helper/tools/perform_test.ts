import assert from "node:assert/strict";
import { Computer } from "../computer.ts";
import { reachOf } from "../guard/labels.ts";
import { reachOfDrag } from "../guard/targets.ts";
import { Session } from "../session.ts";
import { perform } from "./perform.ts";

const app = { id: "app", name: "App", identities: ["app"], categories: [] };
const WINDOW = { id: 1, pid: 10, app };
const reach = (changes) => ({ target: { identity: "it", labels: [], secure: false, ...changes } });

Deno.test("facts that grew old in the queue for the input lane are read again", async () => {
  const clock = { time: 0, now: () => clock.time, after: () => () => {} };
  const desktop = { userInput: () => [], windows: () => [], secureInput: () => false, settle() {} };
  const computer = new Computer(desktop, {}, clock);
  const session = new Session({});
  session.grants.add(app.id);
  const call = { computer, session, signal: session.signal, isOn: () => true };
  const slow = Promise.withResolvers();
  const holding = computer.lane.run(session.signal, () => slow.promise);
  let secure = false;
  const read = () => {
    setTimeout(() => {
      clock.time += 1000;
      secure = true;
      slow.resolve();
    });
    return { window: WINDOW, reach: reach({ secure }), act: () => assert.fail("It was written") };
  };
  await assert.rejects(
    perform(call, { window: WINDOW, steps: [{ action: { kind: "write" }, read }] }),
    ({ failure }) => failure?.code === "computer-secure",
  );
  await holding;
  await new Promise((resolve) => setTimeout(resolve));
});

Deno.test("an unreadable end of a drag hides no guarded one, and makes the whole unknown", () => {
  const [unknown, trash] = [reachOf([], { isUnknown: true }), reachOf([], { labels: ["Trash"] })];
  for (const { target } of [reachOfDrag(unknown, trash), reachOfDrag(trash, unknown)]) {
    assert.deepEqual([target.labels, target.isUnknown], [["Trash"], true]);
  }
});
