import assert from "node:assert/strict";
import { ErrorCounter } from "./error_counter.ts";

Deno.test("errors are logged as counts by class, in one line, without their text", () => {
  const [lines, timers] = [[], []];
  const clock = { after: (_ms, act) => (timers.push(act), () => {}) };
  const counter = new ErrorCounter((line) => lines.push(line), clock);
  const errors = [{ errcode: 13 }, { errcode: 13 }, { code: "57P01" }, { code: "an id" }, null];
  for (const error of [...errors, new Error("192.0.2.1")]) counter.count(error);
  assert.deepEqual([lines.length, timers.length], [0, 1]);
  timers[0]();
  counter.flush();
  assert.deepEqual(lines, ["errors SQLITE_13=2 57P01=1 other=3"]);
});
