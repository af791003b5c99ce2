import assert from "node:assert/strict";
import { launchdJob } from "./detach.ts";

Deno.test("a launchd job holds paths as text, and none of the starter's private variables", () => {
  const job = {
    program: "/a & b/<x>",
    args: [],
    env: { HOME: "/h" },
    privateEnv: { KEY: "secret" },
    folder: "/f",
  };
  const plist = launchdJob("label", job, "/f/out");
  assert.ok(plist.includes("<string>/a &#38; b/&#60;x&#62;</string>"));
  assert.ok(plist.includes("<key>HOME</key><string>/h</string>"));
  assert.ok(!plist.includes("secret"));
});
