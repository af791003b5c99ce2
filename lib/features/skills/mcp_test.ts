import assert from "node:assert/strict";
import { followSkillServers } from "./mcp.ts";
import { refusal } from "./refusals.ts";

Deno.test("skills are followed through a burst of requests, until the daemon has gone", async () => {
  const refusals = ["too-many-requests", "daemon-lost"];
  await followSkillServers({ offer() {} }, {
    call: () => Promise.reject(refusal(refusals.shift())),
  });
  assert.deepEqual(refusals, []);
});
