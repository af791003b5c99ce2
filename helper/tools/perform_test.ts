import assert from "node:assert/strict";
import { Computer } from "../computer.ts";
import { reachOfDrag } from "../guard/targets.ts";
import { Session } from "../session.ts";
import { perform } from "./perform.ts";

const app = { id: "app", name: "App", identities: ["app"], categories: [] };
const WINDOW = { id: 1, pid: 10, app };
const reach = (changes) => ({ target: { identity: "it", labels: [], secure: false, ...changes } });

Deno.test("facts that grew old in the queue for the input lane are read again", async () => {
  const clock = { time: 0, now: () => clock.time, after: () => () => {} };
  const desktop = { userInput: () => [], secureInput: () => false, settle() {} };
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

Deno.test("leave to act blind does not pass to another process's window with the same id", () => {
  const session = new Session({});
  session.allowBlind(WINDOW);
  assert.ok(session.mayActBlind(WINDOW));
  assert.ok(!session.mayActBlind({ ...WINDOW, pid: 11 }));
});

Deno.test("an unreadable end of a drag does not hide a guarded one", () => {
  for (const guarded of [reach({ secure: true }), reach({ labels: ["Trash"] })]) {
    assert.equal(reachOfDrag(null, guarded), guarded);
    assert.equal(reachOfDrag(guarded, null), guarded);
  }
  assert.equal(reachOfDrag(null, reach({ labels: ["Inbox"] })), null);
});
