import assert from "node:assert/strict";
import { describeMarks } from "./marks.ts";

Deno.test("marks that show together differ in shape, since a narrow window hides their words", () => {
  for (const decision of ["approved", "changes-requested", "review-required", null]) {
    for (const state of ["passing", "pending", "failing"]) {
      const icons = describeMarks({
        conflictsWithBase: true,
        conflictsWith: ["other"],
        incoming: 1,
        remote: { problem: "No answer." },
        pullRequest: { number: 1, state: "open", decision, remarks: 1, checks: [{ state }] },
      }, (id) => id).map(({ icon }) => icon);
      assert.deepEqual([icons.length, new Set(icons).size], [7, 7]);
    }
  }
});
