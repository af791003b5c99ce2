/** pond-relay as a careless client meets it. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { DAY_MS } from "../../lib/base/async/clock.ts";
import { RelayApi } from "../../lib/features/friends/service/relay_api.ts";
import { toBase64, toUtf8 } from "../../lib/protocol/wire/bytes.ts";
import { MAX_ITEM_BYTES } from "../../lib/protocol/wire/limits.ts";
import { prove } from "../../lib/protocol/wire/proof.ts";
import { MAX_STREAMS_PER_INBOX } from "../../relay/limits.ts";
import { fakeItem, listenTo, newInbox, newOwner, refused } from "./support/raw.ts";
import { startRelay } from "./support/relay.ts";
import { eventually, freePort, scopedTest } from "./support/scope.ts";
import { TestClock } from "./support/test_clock.ts";

async function openSocket(scope, port) {
  const socket = connect(port, "127.0.0.1").setEncoding("utf8").on("error", () => {});
  scope.defer(() => void socket.destroy());
  await once(socket, "connect");
  return socket;
}

/** Resolves to the first piece of the answer, or to "" if the relay hangs up instead. */
function ask(socket, request) {
  const answer = new Promise((resolve) => {
    socket.once("data", resolve).once("close", () => resolve(""));
  });
  socket.write(request);
  return eventually("an answer", answer);
}

const HEALTH = "GET /healthz HTTP/1.1\r\nHost: relay\r\n\r\n";

function postHead({ id, tokens }, ...headers) {
  const lines = [`POST /v1/inbox/${id} HTTP/1.1`, "Host: r", `Authorization: Bearer ${tokens[0]}`];
  return [...lines, ...headers, "\r\n"].join("\r\n");
}

scopedTest("an inbox is read and changed only with a fresh proof of its key", async (scope) => {
  const { url } = await startRelay(scope);
  const [inbox, other] = [await newInbox(scope, url), await newInbox(scope, url)];
  const request = { method: "POST", path: "/v1/listen", body: toUtf8('{"groups":[]}') };
  const now = Date.now();
  const cases = [
    ["", "bad-proof"],
    [await prove({ ...other.identity, id: inbox.id }, request, now), "bad-proof"],
    [await prove(inbox.identity, { ...request, path: "/v1/ack" }, now), "bad-proof"],
    [await prove(inbox.identity, { ...request, body: toUtf8("{}") }, now), "bad-proof"],
    [await prove(inbox.identity, request, now - DAY_MS), "clock"],
    [await prove(inbox.identity, request, now + DAY_MS), "clock"],
    [await prove((await newOwner(scope, url)).identity, request, now), "denied"],
  ];
  for (const [proof, error] of cases) {
    const headers = { "pond-proof": proof, authorization: `Bearer ${inbox.tokens[0]}` };
    const response = await fetch(url + request.path, { ...request, headers });
    assert.notEqual(response.status, 200);
    assert.deepEqual(await response.json(), { error });
  }
  await refused("denied", other.api.post(inbox.id, other.tokens[0], fakeItem()));

  const wrong = new TestClock();
  wrong.advance(30 * DAY_MS);
  await new RelayApi(url, inbox.identity, wrong).acknowledge([]);
});

scopedTest("malformed and oversized requests are refused at once", async (scope) => {
  const { url, port, child } = await startRelay(scope);
  const inbox = await newInbox(scope, url);
  const { api, id, tokens: [token] } = inbox;
  for (const item of [fakeItem(1000), fakeItem(512, 9), fakeItem(512).fill(2), new Uint8Array()]) {
    await refused("malformed", api.post(id, token, item));
  }
  await refused("malformed", api.post("nobody", token, fakeItem()));
  await refused("malformed", api.acknowledge([{ writer: "?" }]));
  await refused("malformed", api.append(token, { entry: toBase64(fakeItem()) }));

  const tooLong = MAX_ITEM_BYTES + 1;
  const chunk = `${tooLong.toString(16)}\r\n${"x".repeat(tooLong)}\r\n`;
  const requests = [
    [postHead(inbox, "Content-Length: 9999999999"), 413],
    [postHead(inbox, "Transfer-Encoding: chunked") + chunk, 413],
    [postHead(inbox, `Filler: ${"x".repeat(9000)}`), 431],
    ["GET /v2/anything HTTP/1.1\r\nHost: relay\r\n\r\n", 404],
    ["GET /healthz HTTP/1.1\r\nHost: not a host\r\n\r\n", 400],
    ["not HTTP\r\n\r\n", 400],
    [HEALTH, 200],
  ];
  for (const [request, status] of requests) {
    assert.match(await ask(await openSocket(scope, port), request), RegExp(`^HTTP/1.1 ${status}`));
  }
  (await openSocket(scope, port)).end(postHead(inbox, "Content-Length: 512") + "cut short");
  await api.post(id, token, fakeItem());
  await child.stop("SIGTERM");
  assert.equal(child.output, `pond-relay: started on ${url}\npond-relay: stopped\n`);
});

for (const flag of ["--max-connections", "--max-per-address"]) {
  scopedTest(`${flag} turns away one more, until one closes`, async (scope) => {
    const { port } = await startRelay(scope, { flags: [flag, "2"] });
    const held = [await openSocket(scope, port), await openSocket(scope, port)];
    for (const socket of held) assert.match(await ask(socket, HEALTH), /200 OK/);
    assert.equal(await ask(await openSocket(scope, port), HEALTH), "");
    await once(held[0].end(), "close");
    assert.match(await ask(held[1], HEALTH), /200 OK/);
    assert.match(await ask(await openSocket(scope, port), HEALTH), /200 OK/);
  });
}

scopedTest("an inbox's oldest stream makes way for one too many", async (scope) => {
  const { api, id, tokens } = await newInbox(scope, (await startRelay(scope)).url);
  const streams = [];
  while (streams.length <= MAX_STREAMS_PER_INBOX) streams.push(await listenTo(scope, api));
  await api.post(id, tokens[0], fakeItem());
  await assert.rejects(streams.shift().items(1), /connection to the relay was lost/);
  for (const stream of streams) await stream.items(1);
});

scopedTest("SIGTERM ends streams, finishes the post under way, and exits 0", async (scope) => {
  const relay = await startRelay(scope, { port: freePort() });
  const inbox = await newInbox(scope, relay.url);
  const stream = await listenTo(scope, inbox.api);
  const socket = await openSocket(scope, relay.port);
  const head = postHead(inbox, "Content-Length: 1024", "Expect: 100-continue");
  assert.match(await ask(socket, head), /100 Continue/);
  relay.child.signal("SIGTERM");
  await assert.rejects(stream.items(1), /lost/);
  const item = fakeItem();
  assert.match(await ask(socket, item), /^HTTP\/1.1 204/);
  assert.equal((await eventually("an exit", relay.child.ended)).code, 0);
  await startRelay(scope, relay);
  assert.deepEqual((await (await listenTo(scope, inbox.api)).items(1))[0].item, item);
});
