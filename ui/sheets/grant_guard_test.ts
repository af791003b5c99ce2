import assert from "node:assert/strict";
import { GrantGuard, STILL_MS } from "./grant_guard.ts";

const POINTER = { trusted: true, detail: 1 };
const ASSISTIVE = { trusted: true, detail: 0 };
const press = (at, change = {}) => ({ at, trusted: true, primary: true, ...change });

function watchedUntil(time) {
  const guard = new GrantGuard();
  guard.observe("here", 0);
  guard.observe("here", time);
  return guard;
}

Deno.test("a pointer click counts once the button has been still for half a second", () => {
  for (const [time, accepted] of [[STILL_MS - 1, false], [STILL_MS, true]]) {
    const guard = watchedUntil(time);
    guard.press(press(time));
    assert.equal(guard.accepts(POINTER, false), accepted);
  }
});

Deno.test("a press from before the button armed is ignored, however late the page sees it", () => {
  for (const assistive of [false, true]) {
    const guard = watchedUntil(900);
    guard.press(press(100));
    assert.equal(guard.accepts(POINTER, assistive), false);
  }
});

Deno.test("moving or hiding the button spoils a press and starts the wait again", () => {
  for (const place of ["elsewhere", null]) {
    const guard = watchedUntil(600);
    guard.press(press(600));
    guard.observe(place, 700);
    guard.observe("here", 800);
    guard.observe("here", 1200);
    assert.equal(guard.armed, false);
    guard.observe("here", 1300);
    assert.equal(guard.armed, true);
    assert.equal(guard.accepts(POINTER, false), false);
  }
});

Deno.test("made-up events, other buttons and a click with no press are ignored", () => {
  const attempts = [
    [press(600, { trusted: false }), POINTER],
    [press(600, { primary: false }), POINTER],
    [press(600), { trusted: false, detail: 1 }],
    [press(600), ASSISTIVE],
    [null, POINTER],
  ];
  for (const [down, click] of attempts) {
    const guard = watchedUntil(600);
    if (down) guard.press(down);
    assert.equal(guard.accepts(click, false), false);
  }
});

Deno.test("an assistive press counts only when allowed, trusted and after the wait", () => {
  assert.equal(watchedUntil(600).accepts(ASSISTIVE, true), true);
  assert.equal(watchedUntil(600).accepts(ASSISTIVE, false), false);
  assert.equal(watchedUntil(100).accepts(ASSISTIVE, true), false);
  assert.equal(watchedUntil(600).accepts({ trusted: false, detail: 0 }, true), false);
});
