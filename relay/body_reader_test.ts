import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { bodyReader } from "./body_reader.ts";

function arriving(read, ...chunks) {
  const request = Object.assign(new PassThrough(), { headers: {} });
  for (const chunk of chunks) request.write(Uint8Array.from(chunk));
  return { request, body: read(request, 100) };
}

Deno.test("a body is joined from its chunks", async () => {
  const { request, body } = arriving(bodyReader(1000), [1], [2, 3], [4]);
  request.end();
  assert.deepEqual(await body, Uint8Array.of(1, 2, 3, 4));
});

Deno.test("unfinished bodies share a budget, and give it back however they end", async () => {
  const read = bodyReader(150);
  const full = Array(100).fill(0);
  for (const end of ["end", "destroy"]) {
    const first = arriving(read, full);
    await assert.rejects(arriving(read, full).body, { code: "busy" });
    first.request[end]();
    assert.equal(await first.body.then(() => "end", () => "destroy"), end);
  }
  await assert.rejects(arriving(read, full, [0]).body, { code: "too-large" });
});
