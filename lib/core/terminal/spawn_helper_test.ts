import assert from "node:assert/strict";
import { dirname } from "node:path";
import { holdSpawnHelper } from "./spawn_helper.ts";

Deno.test("the spawn helper still runs after an upgrade has removed it", () => {
  const installed = Deno.makeTempFileSync();
  Deno.writeTextFileSync(installed, "#!/bin/sh\nexit 7\n");
  const path = holdSpawnHelper(installed);
  assert.equal(path(), installed);
  Deno.removeSync(installed);
  const copy = path();
  assert.equal(new Deno.Command(copy).outputSync().code, 7);
  assert.equal(path(), copy);
  Deno.removeSync(dirname(copy), { recursive: true });
});
