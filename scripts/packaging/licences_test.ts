import assert from "node:assert/strict";
import { scratchFolder } from "./files.ts";
import { licences } from "./licences.ts";
import { ROOT, run } from "./run.ts";

Deno.test("every package in the page has its licence", async () => {
  const args = ["bundle", "--quiet", "--platform=browser", "ui/main.tsx"];
  const script = await run(Deno.execPath(), args, { cwd: ROOT });
  const comments = script.matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm);
  const packages = [...new Set(comments.map(([, name]) => name))];
  assert.ok(packages.includes("preact"));
  using bundles = scratchFolder();
  const text = licences(bundles.path);
  assert.deepEqual(packages.filter((name) => !text.includes(`==== ${name} `)), []);
});
