import assert from "node:assert/strict";
import { Changes } from "../../base/async/changes.ts";
import { readHook } from "../../core/agents/hook_events.ts";
import { BACKGROUND_MS, Run } from "../../core/agents/run.ts";
import { startTracking, STATUS_OSC, track } from "../../core/agents/status.ts";
import { readReport } from "./status.ts";

const report = (payload) => {
  const report = readReport(new URLSearchParams(payload.replaceAll(":", "&")));
  return report && { from: "report", ...report };
};
const hook = (event, backgroundTasks) => ({
  from: "hook",
  state: readHook(event, backgroundTasks),
});
const screen = (input, busy) => ({
  from: "screen",
  showing: busy === undefined ? { input } : { input, busy },
});

function statuses(hasPrompt, ...signs) {
  let tracker = startTracking(hasPrompt);
  return signs.map((sign) => (tracker = sign ? track(tracker, sign) : tracker).state.status).join(
    " ",
  );
}

Deno.test("the moment before the first prompt is not idle", () => {
  const signs = ["state=blocked", "state=clear", "state=idle", "state=working", "state=idle"].map(
    report,
  );
  assert.equal(statuses(true, ...signs), "needs-you needs-you starting working idle");
  assert.equal(statuses(false, report("state=idle")), "idle");
});

Deno.test("a subagent's report and a late hook change nothing", () => {
  const signs = [
    report("state=working"),
    report("state=done:id=a1"),
    hook("Stop"),
    report("state=new"),
  ];
  assert.equal(statuses(false, ...signs), "working working working working");
});

Deno.test("without reports, hooks and the screen give the status", () => {
  assert.equal(
    statuses(
      true,
      screen("empty", false),
      hook("UserPromptSubmit"),
      hook("PermissionRequest"),
      screen("other"),
      screen("empty", true),
      hook("Stop", 1),
      screen("draft", false),
      hook("StopFailure"),
      screen("empty", false),
    ),
    "starting working needs-you needs-you working working idle failed failed",
  );
});

Deno.test("a server left in the background does not keep the agent working for good", () => {
  const timers = new Map();
  const after = (ms, act) => (timers.set(act, ms), () => timers.delete(act));
  let send;
  const run = new Run({ readReport }, (osc) => {
    send = (message) => osc[STATUS_OSC](`state=working:msg=${btoa(message)}`);
    const terminal = { exited: new Promise(() => {}) };
    return { terminal, keys: {}, output: new Changes(), clock: { after, now: Date.now } };
  }, false);

  send("1 shell still running");
  send("Running npm test");
  assert.equal(timers.size, 0, "a command that ends soon is part of the turn");
  send("2 shells still running");
  assert.deepEqual([run.state.status, ...timers.values()], ["working", BACKGROUND_MS]);
  const pass = () => [...timers.keys()].forEach((act) => (timers.delete(act), act()));
  pass();
  assert.equal(run.state.status, "working", "and so is a long one that serves nothing");
  run.hasServer = true;
  pass();
  send("1 shell still running");
  assert.equal(run.state.status, "idle");
  send("");
  assert.deepEqual([run.state.status, run.turns], ["working", 2]);
});
