import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:net";
import { listenersOn } from "../../lib/os/platform/listeners.ts";
import { freePort } from "../relay/support/scope.ts";
import { eventually } from "../support/waiting.ts";
import { browserTest, refuses } from "./rig.ts";

const ROUTES =
  "beacon fetch font form frame image popup redirect script service shared socket style worker"
    .split(" ");

/** Tries every route to `other`, and says "Finished" when each has succeeded or failed. */
const tryRoutes = (other) =>
  `<button onclick="window.open('${other}/popup')">Popup</button><iframe name=sink></iframe>
  <form method=post target=sink action=${other}/form></form><script type=module>
  const add = (tag, properties) => new Promise((done) => document.body.append(
    Object.assign(document.createElement(tag), properties, { onload: done, onerror: done })));
  const ask = (port, to, path) => new Promise((done) => {
    port.onmessage = done;
    to.postMessage("${other}/" + path);
  });
  const worker = new Worker("/worker.js");
  const shared = new SharedWorker("/worker.js").port;
  navigator.serviceWorker.register("/worker.js");
  const { active } = await navigator.serviceWorker.ready;
  navigator.sendBeacon("${other}/beacon");
  document.forms[0].submit();
  await Promise.allSettled([
    fetch("${other}/fetch", { mode: "no-cors" }),
    fetch("/redirect", { mode: "no-cors" }),
    new FontFace("f", "url(${other}/font)").load(),
    add("img", { src: "${other}/image" }),
    add("script", { src: "${other}/script" }),
    add("link", { rel: "stylesheet", href: "${other}/style" }),
    add("iframe", { src: "${other}/frame" }),
    ask(worker, worker, "worker"),
    ask(shared, shared, "shared"),
    ask(navigator.serviceWorker, active, "service"),
    new Promise((done) => {
      window.socket = new WebSocket("${other.replace("http", "ws")}/socket");
      socket.onopen = socket.onclose = done;
    }),
  ]);
  document.body.append("Finished")</script>`;

const WORKER = `const serve = (port) => ({ data, source }) => fetch(data, { mode: "no-cors" })
    .catch(() => {}).then(() => (source ?? port).postMessage(""));
  onmessage = serve(self);
  onconnect = ({ ports: [port] }) => port.onmessage = serve(port);`;

const tryPeers = (udp, tcp) =>
  `<script type=module>
  const credential = "x";
  const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp}" },
    { urls: ["turn:127.0.0.1:${udp}", "turn:127.0.0.1:${tcp}?transport=tcp"], username: "x", credential }] });
  peer.createDataChannel("x");
  const gathered = new Promise((done) => peer.onicecandidate = (event) => event.candidate || done());
  await peer.setLocalDescription();
  await Promise.allSettled([gathered, new WebTransport("https://127.0.0.1:${udp}").ready]);
  document.body.append("Finished")</script><body>`;

browserTest("a browser reaches only its dev addresses and what is granted", async (rig, step) => {
  const other = rig.serve();
  const site = rig.serve({
    "/routes": tryRoutes(other.origin),
    "/worker.js": WORKER,
    "/redirect": () => Response.redirect(`${other.origin}/redirect`),
    "/set": `<script>document.cookie = localStorage.name = "who=ann"</script>`,
    "/get":
      `<script>document.write("[" + document.cookie + (localStorage.name ?? "") + "]")</script>`,
    "/challenge": () =>
      new Response("", { status: 407, headers: { "proxy-authenticate": "Basic" } }),
    "/headers": ({ headers }) => new Response([...headers.keys()].join(" ")),
  });
  const ann = rig.agent("ann", site);
  const { browsers } = rig;

  async function tryEverything() {
    other.requests.length = 0;
    await ann.go(`${site.origin}/routes`);
    await ann.sees("Finished");
    await ann.on("Popup", "click");
    await ann.act("tabs", { close: ann.state().tabs[1].id });
  }

  await step("an origin that is not granted gets nothing, and the owner sees it", async () => {
    await tryEverything();
    assert.match((await ann.act("failed_requests")).page, /\/image blocked: not granted/);
    await refuses(ann.go(`${site.origin}/redirect`), "browser-blocked");
    await refuses(ann.go(other.origin), "denied");
    assert.equal(rig.questions[0].facts[1].text, other.origin);
    assert.deepEqual(other.requests, []);
    // So Chrome has tried nothing of its own accord either.
    assert.deepEqual(ann.state().blocked, [{ origin: other.origin, why: "not-granted" }]);
  });

  await step("after a grant every route arrives", async () => {
    await browsers.grant("ann", other.origin, "once");
    assert.deepEqual([ann.state().blocked, ann.state().once], [[], [other.origin]]);
    await tryEverything();
    await eventually(() => ROUTES.every((route) => other.requests.includes(`/${route}`)));
  });

  await step("revoking cuts open connections, and nothing arrives again", async () => {
    assert.equal(other.sockets.size, 1);
    await browsers.revoke("ann", other.origin);
    await eventually(() => other.sockets.size === 0);
    await tryEverything();
    assert.deepEqual(other.requests, []);
  });

  await step("WebRTC and WebTransport send nothing", async () => {
    let arrivals = 0;
    const udp = createSocket("udp4", () => arrivals++).bind(0, "127.0.0.1");
    await once(udp, "listening");
    using tcp = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    tcp.accept().then(() => arrivals++, () => {});
    site.pages["/peers"] = tryPeers(udp.address().port, tcp.addr.port);
    await ann.go(`${site.origin}/peers`);
    await ann.sees("Finished");
    udp.close();
    assert.equal(arrivals, 0);
  });

  await step(
    "a name is looked up only once granted, and may not lead to a local address",
    async () => {
      const named = `http://rebound.test:${other.port}`;
      await refuses(ann.go(named), "denied");
      assert.deepEqual(rig.lookups, []);
      await browsers.grant("ann", named, "once");
      await refuses(ann.go(named), "denied");
      assert.deepEqual(rig.questions.at(-1).facts.slice(1).map(({ text }) => text), [
        other.origin,
        named,
      ]);
      assert.deepEqual(other.requests, []);
      rig.answer = () => "once";
      await ann.go(named);
      rig.answer = () => null;
      await browsers.revoke("ann", other.origin);
      await refuses(ann.act("history", { go: "reload" }), "browser-blocked");
    },
  );

  await step("a grant for http does not cover https", async () => {
    await browsers.grant("ann", other.origin, "once");
    const secure = other.origin.replace("http", "https");
    site.pages["/secure"] = () => Response.redirect(secure);
    await refuses(ann.go(`${site.origin}/secure`), "browser-blocked");
    assert.equal(ann.state().blocked.at(-1).origin, secure);
    await browsers.revoke("ann", other.origin);
  });

  await step("the proxy serves no other process, and its password goes no further", async () => {
    const [service, ...chrome] = rig.family();
    const listening = listenersOn().filter(({ pid }) => pid === service || chrome.includes(pid));
    assert.deepEqual(listening.map(({ pid, address }) => [pid, address]), [[service, "127.0.0.1"]]);
    // Some time after each visit, Chrome checks the site's service worker for an update.
    const requests = () => site.requests.filter((path) => path !== "/worker.js");
    const before = [requests(), ann.state().blocked];
    for (
      const line of [
        `GET ${site.origin}/`,
        `GET ${other.origin}/`,
        `CONNECT 127.0.0.1:${site.port}`,
      ]
    ) {
      const socket = connect(listening[0].port, "127.0.0.1");
      socket.write(`${line} HTTP/1.1\r\nHost: x\r\nProxy-Authorization: Basic cG9uZDo=\r\n\r\n`);
      assert.match(String(await once(socket, "data")), /^HTTP\/1.1 407/);
      socket.destroy();
    }
    assert.deepEqual([requests(), ann.state().blocked], before);
    await ann.go(`${site.origin}/challenge`);
    await ann.go(`${site.origin}/headers`);
    assert.match(await ann.read(), /^(?![^]*proxy)[^]*user-agent/);
  });

  await step("a port is a dev address by who listens on it", async () => {
    const [own, inBlock] = [rig.serve(), rig.serve()];
    const cal = rig.agent("cal", inBlock);
    rig.processes.set(Deno.pid, "ann");
    await ann.go(`localhost:${own.port}`);
    await refuses(cal.go(own.origin), "denied");
    await refuses(cal.go(inBlock.origin), "denied");
    assert.match(rig.questions.at(-1).body, /Another agent's server/);
    assert.deepEqual(inBlock.requests, []);
    rig.processes.clear();
    const asked = rig.questions.length;
    await refuses(ann.go(`localhost:${freePort()}`), "browser-unreachable");
    assert.equal(rig.questions.length, asked);
  });

  await step("two agents share no cookies, tabs or once-grants", async () => {
    const bob = rig.agent("bob");
    await refuses(bob.go(site.origin), "denied");
    rig.answer = () => "once";
    await ann.go(`${site.origin}/set`);
    await bob.go(`${site.origin}/get`);
    await bob.go(other.origin);
    rig.answer = () => null;
    await bob.go(`${site.origin}/get`);
    assert.match(await bob.read(), /"\[\]"/);
    await refuses(ann.go(other.origin), "denied");
    await ann.act("navigate", { url: `${site.origin}/get`, newTab: true });
    assert.match(await ann.read(), /who=annwho=ann/);
    assert.deepEqual([ann.state().tabs.length, bob.state().tabs.length], [2, 1]);

    await browsers.grant("bob", other.origin, "project");
    assert.deepEqual(rig.sealed.get("/project"), [other.origin]);
    await ann.go(other.origin);
    await refuses(rig.agent("dee", null, "/elsewhere").go(other.origin), "denied");
    await browsers.revokeForProject("/project", other.origin);
    assert.deepEqual(ann.state().tabs.map(({ address }) => address), [`${site.origin}/set`]);

    browsers.agentStopped("ann");
    assert.equal(ann.state(), null);
    await ann.go(`${site.origin}/get`);
    assert.match(await ann.read(), /"\[\]"/);
  });
});
