import assert from "node:assert/strict";
import { sourceArguments } from "./sources.ts";

Deno.test("a pasted address keeps its repository, and must be of the chosen kind", () => {
  const repository = "https://github.com/else/app";
  assert.deepEqual(sourceArguments("pullRequest", ` ${repository}/pull/12/files#x `), {
    pullRequest: 12,
    repository,
  });
  assert.deepEqual(sourceArguments("issue", "#12"), { issue: 12, repository: undefined });
  assert.equal(sourceArguments("issue", `${repository}/pull/12`), null);
  assert.equal(sourceArguments("pullRequest", `${repository}/issues/12`), null);
});
