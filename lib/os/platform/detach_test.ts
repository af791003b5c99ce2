import assert from "node:assert/strict";
import { launchdJob, withScriptInline } from "./detach.ts";

Deno.test("a launchd job holds paths as text, and none of the starter's private variables", () => {
  const job = {
    program: "/a & b/<x>",
    args: [],
    env: { HOME: "/h" },
    privateEnv: { KEY: "secret" },
    folder: "/f",
  };
  const plist = launchdJob("label", job, { output: "/f/out", errors: "/f/err" });
  assert.ok(plist.includes("<string>/a &#38; b/&#60;x&#62;</string>"));
  assert.ok(plist.includes("<key>HOME</key><string>/h</string>"));
  assert.ok(!plist.includes("secret"));
});

Deno.test("a script given to launchd runs without its file, and a binary is left as it is", () => {
  const program = Deno.makeTempFileSync();
  Deno.writeTextFileSync(program, '#!/bin/sh\nprintf "%s|" "$0" "$@"\n');
  const job = { program, args: ["a b", "c"], env: {}, privateEnv: {}, folder: "/f" };
  const inline = withScriptInline(job);
  Deno.removeSync(program);
  const { stdout } = new Deno.Command(inline.program, { args: inline.args }).outputSync();
  assert.equal(new TextDecoder().decode(stdout), `${program}|a b|c|`);

  const binary = { ...job, program: Deno.execPath() };
  assert.equal(withScriptInline(binary), binary);
});
