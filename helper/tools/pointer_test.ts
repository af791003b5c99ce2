import assert from "node:assert/strict";
import { isRefusal, refusal } from "../../lib/features/computer/refusals.ts";
import { Computer } from "../computer.ts";
import { drag } from "./pointer.ts";

const bounds = { x: 0, y: 0, width: 200, height: 100 };
const app = { id: "app", name: "App", identities: ["app"], categories: [] };
const WINDOW = { id: 1, pid: 10, app, bounds };
const ENDS = { from: { point: { x: 10, y: 10 } }, to: { point: { x: 130, y: 70 } } };
const SHORT_MS = 10;

/** The pauses inside a drag pass at once, and no longer timer ever fires. */
const clock = {
  now: () => 0,
  after(ms, call) {
    const timer = ms < SHORT_MS ? setTimeout(call) : undefined;
    return () => clearTimeout(timer);
  },
};

/** Drags on a made-up desktop, whose user presses Esc once `escapeAfter` events have been posted. */
async function dragging(escapeAfter, elementsAt = () => Promise.resolve([])) {
  const [posted, pressed] = [[], []];
  const desktop = {
    displays: () => [{ bounds, scale: 1 }],
    windows: () => [WINDOW],
    windowAt: () => WINDOW.id,
    elementsAt,
    secureInput: () => false,
    rememberUser: () => () => {},
    userInput: () => pressed.splice(0),
    post: (input) => posted.push(input) === escapeAfter && pressed.push("escape"),
    raise() {},
    settle() {},
    takeKeys() {},
    outline() {},
  };
  const computer = new Computer(desktop, { call: () => new Promise(() => {}), tell() {} }, clock);
  const session = computer.join({ agent: "agent", session: "session", look: 0 }, "client");
  session.grants.add(app.id);
  session.blind.add(app.id);
  session.view = { image: bounds, area: bounds };
  const call = { computer, session, signal: session.signal, isOn: () => true };
  return { posted, outcome: await drag(call, ENDS).catch((error) => error) };
}

Deno.test("Esc at any moment of a drag stops it, and releases the button at its start", async () => {
  const whole = await dragging(Infinity);
  assert.deepEqual(whole.outcome, { text: "Dragged." });
  assert.deepEqual(whole.posted.at(-1), {
    kind: "drag",
    phase: "end",
    point: { x: 130.5, y: 70.5 },
  });

  const release = { kind: "drag", phase: "end", point: { x: 10.5, y: 10.5 } };
  for (let count = 1; count < whole.posted.length; count++) {
    const { posted, outcome } = await dragging(count);
    assert.ok(isRefusal(outcome, "computer-stopped"), `After ${count} events: ${outcome}`);
    assert.deepEqual(posted, [...whole.posted.slice(0, count), release]);
  }
});

Deno.test("leave to act blind does not cover an app that is only slow to answer", async () => {
  const slow = () => Promise.reject(refusal("computer-unresponsive"));
  const { posted, outcome } = await dragging(Infinity, slow);
  assert.ok(isRefusal(outcome, "computer-unresponsive"));
  assert.deepEqual(posted, []);
});
