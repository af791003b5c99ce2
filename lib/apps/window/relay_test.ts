import assert from "node:assert/strict";
import { Duplex } from "node:stream";
import { runInNewContext } from "node:vm";
import { SETUP_SLOT } from "./bridge.ts";
import { Relay } from "./relay.ts";

function openRelay() {
  const written = [];
  const scripts = [];
  const daemon = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      written.push(String(chunk));
      done();
    },
  });
  const relay = new Relay(daemon, { evaluate: (script) => scripts.push(script) }, { listen() {} });
  const [, setup] = /content="(.*)"/.exec(relay.prepare(SETUP_SLOT));
  const { token } = JSON.parse(decodeURIComponent(setup));
  const arrive = (text) => daemon.emit("data", new TextEncoder().encode(text));
  return { relay, daemon, token, written, scripts, arrive };
}

Deno.test("only a page with this window's token reaches the daemon", () => {
  const { relay, token, written } = openRelay();
  const message = JSON.stringify({ type: "line", line: "{}" });
  relay.receive(message);
  relay.receive(openRelay().token + message);
  assert.deepEqual(written, []);
  relay.receive(token + message);
  assert.deepEqual(written, ["{}\n"]);
});

Deno.test("a line reaches Pond's page as data, and no page at another address", () => {
  const { scripts, arrive, token } = openRelay();
  const line = '"]}); throw 1; // </script> \u2028 `${0}`';
  arrive(`${line}\n`);
  const receivedAt = (href) => {
    const lines = [];
    runInNewContext(scripts[0], { location: { href }, pondReceive: (m) => lines.push(...m.lines) });
    return lines;
  };
  assert.deepEqual(receivedAt("about:blank"), [line]);
  assert.deepEqual(receivedAt("file:///dropped.html"), []);
  assert.ok(!scripts[0].includes(token));
});

Deno.test("the socket is left unread while the page is behind", () => {
  const { relay, daemon, token, arrive } = openRelay();
  let sent = 0;
  for (; !daemon.isPaused() && sent < 1000; sent++) arrive("{}\n");
  assert.ok(daemon.isPaused());
  while (sent--) relay.receive(token + JSON.stringify({ type: "received" }));
  assert.ok(!daemon.isPaused());
});
