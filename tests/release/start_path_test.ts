import assert from "node:assert/strict";
import { BUNDLED } from "../support/install.ts";

Deno.test("the code that every `pond` command loads imports no built-in module", () => {
  // Each built-in takes about as long to load as Deno takes to start.
  const loaded = new Set(["./pond.js"]);
  for (const name of loaded) {
    assert.match(name, /^\.\//);
    const code = Deno.readTextFileSync(`${BUNDLED}/lib/pond/${name}`);
    for (const [, from] of code.matchAll(/^(?:import|\}) (?:.*from )?"(.+)";$/gm)) loaded.add(from);
  }
  assert.ok(loaded.size > 1);
});

Deno.test("the window imports no built-in module, so that its toolkit loads beside them", () => {
  const code = Deno.readTextFileSync(`${BUNDLED}/lib/pond/pond-app.js`);
  assert.equal(code.match(/^import .*"node:.*/gm), null);
});
