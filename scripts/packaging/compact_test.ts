import assert from "node:assert/strict";
import { compact } from "./compact.ts";

const load = (code) => import(`data:text/javascript,${encodeURIComponent(code)}`);

Deno.test("compact code is ASCII, means the same and names its functions in a stack", async () => {
  const code = compact(`
    // ─
    export const found = [/^─+❯$/.test("──❯"), /^[😀é]$/u.test("😀"), \`a\\\\é\n  b\`];
    function inner() { return new Error().stack; }
    export const stack = inner();`);
  assert.doesNotMatch(code, /\P{ASCII}/u);
  const { found, stack } = await load(code);
  assert.deepEqual(found, [true, true, "a\\é\n  b"]);
  assert.match(stack, /at inner /);
});

Deno.test("compact code keeps the characters that an escape would change", async () => {
  const { found } = await load(compact('export const found = [String.raw`─`, /^\\─$/.test("─")];'));
  assert.deepEqual(found, ["─", true]);
});
