import assert from "node:assert/strict";
import { readHook } from "../../core/agents/hook_events.ts";
import { startTracking, track } from "../../core/agents/status.ts";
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
