import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { fetchLatest, MAX_ANSWER_BYTES } from "./fetch_latest.ts";

function serve(answer) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
  return Object.assign(server, { url: `http://127.0.0.1:${server.addr.port}` });
}

const never = () => new AbortController().signal;

Deno.test("only a release's plain version number is taken from the answer", async () => {
  let response;
  await using server = serve(() => response);
  const latest = (body, init) => {
    response = typeof body === "string" ? new Response(body, init) : Response.json(body, init);
    return fetchLatest(server.url, never());
  };
  assert.equal(await latest({ tag_name: "v1.20.3", draft: false, body: "Notes" }), "1.20.3");
  for (const tag of ["v1.2", "v1.2.3-rc.1", "1.2.3\n", "1.2.3 see example.invalid", "01.2.3", 1]) {
    assert.equal(await latest({ tag_name: tag }), null);
  }
  assert.equal(await latest({ tag_name: "1.2.3", prerelease: true }), null);
  assert.equal(await latest({ tag_name: "1.2.3" }, { status: 403 }), null);
  assert.equal(await latest({ tag_name: "1.2.3", body: "x".repeat(MAX_ANSWER_BYTES) }), null);
  assert.equal(await latest("<html>"), null);

  const tag = fc.tuple(fc.string(), fc.nat(), fc.constantFrom("", "\n", "-1"))
    .map(([before, number, after]) => `${before.slice(0, 1)}1.2.${number % 20000}${after}`);
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.jsonValue(), fc.record({ tag_name: tag })),
      async (body) => /^(\d+\.\d+\.\d+)?$/.test(await latest(body) ?? ""),
    ),
    { seed: 1 },
  );
});

Deno.test("a redirect is followed on the same server only, and not for ever", async () => {
  let isReached = false;
  await using other = serve(() => (isReached = true, Response.json({ tag_name: "2.0.0" })));
  await using server = serve(({ url }) => {
    const location =
      { "/old": "/new", "/away": other.url, "/loop": "/loop" }[new URL(url).pathname];
    return location
      ? new Response(null, { status: 301, headers: { location } })
      : Response.json({ tag_name: "1.0.0" });
  });
  assert.equal(await fetchLatest(`${server.url}/old`, never()), "1.0.0");
  assert.equal(await fetchLatest(`${server.url}/away`, never()), null);
  assert.equal(await fetchLatest(`${server.url}/loop`, never()), null);
  assert.equal(isReached, false);
});

Deno.test("an answer that never ends is given up when time is up", async () => {
  const time = new AbortController();
  await using server = serve(() => {
    let body;
    setTimeout(() => (time.abort(), body.close()), 20);
    const start = (controller) => (body = controller).enqueue(Buffer.from('{"tag_name":"1.0.0"}'));
    return new Response(new ReadableStream({ start }));
  });
  assert.equal(await fetchLatest(server.url, time.signal), null);
});
