import assert from "node:assert/strict";
import { Refusal } from "../../core/refusals.ts";
import { followSkillServers } from "./mcp.ts";

Deno.test("skills are followed through a burst of requests, until the daemon has gone", async () => {
  const refusals = ["too-many-requests", "daemon-lost"];
  await followSkillServers({}, { call: () => Promise.reject(new Refusal(refusals.shift())) });
  assert.deepEqual(refusals, []);
});
