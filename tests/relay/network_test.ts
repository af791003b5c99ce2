/** Friends and the update check, with a service's environment, behind real proxies on loopback. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:tls";
import { serviceEnvironment } from "../../lib/os/process/environment.ts";
import { Child } from "./support/child.ts";
import { newInbox } from "./support/raw.ts";
import { startRelay } from "./support/relay.ts";
import { eventually, freePort, Scope } from "./support/scope.ts";

async function succeeds(child) {
  const { success } = await eventually("an exit", child.ended).finally(() =>
    child.signal("SIGKILL")
  );
  assert.ok(success, child.output);
  return child.output;
}

/** Deno reads certificates and proxies from the environment, so each trial is a process. */
async function asService(scope, login, trial, ...args) {
  const script = new URL("./support/network_trials.ts", import.meta.url).href;
  const own = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(HOME|DENO_DIR|XDG_CACHE_HOME)$/.test(name)
  );
  const output = await succeeds(
    new Child(Deno.execPath(), {
      args: ["run", "-A", "--no-check", "--cached-only", script, trial, ...args],
      env: {
        ...serviceEnvironment(login, scope.folder),
        ...Object.fromEntries(own),
        DENO_NO_UPDATE_CHECK: "1",
      },
      clearEnv: true,
    }),
  );
  return output.trim().split("\n");
}

async function makeCertificates(scope) {
  const openssl = (words) =>
    succeeds(new Child("openssl", { args: words.split(" "), cwd: scope.folder }));
  Deno.writeTextFileSync(
    `${scope.folder}/config`,
    "[req]\ndistinguished_name=name\n[name]\n[ca]\nbasicConstraints=critical,CA:TRUE\n" +
      "[leaf]\nsubjectAltName=IP:127.0.0.1\n",
  );
  const request = "req -config config -newkey rsa:2048 -nodes";
  await openssl(`${request} -x509 -days 2 -extensions ca -subj /CN=ca -keyout ca.key -out ca.pem`);
  await openssl(`${request} -subj /CN=relay -keyout leaf.key -out leaf.csr`);
  await openssl(
    "x509 -req -sha256 -in leaf.csr -days 2 -CA ca.pem -CAkey ca.key -set_serial 1 " +
      "-extfile config -extensions leaf -out leaf.pem",
  );
  return `${scope.folder}/ca.pem`;
}

/** It has no admin port, asks nobody for a certificate, and keeps its files in the scope. */
async function startCaddy(scope, relay) {
  const { folder } = scope;
  const port = freePort();
  Deno.writeTextFileSync(
    `${folder}/Caddyfile`,
    `{
      admin off
      auto_https off
      default_sni 127.0.0.1
    }
    https://:${port} {
      bind 127.0.0.1
      tls leaf.pem leaf.key
      respond /release \`{"tag_name": "v9.9.9"}\`
      reverse_proxy 127.0.0.1:${relay.port}
    }`,
  );
  const caddy = new Child("caddy", {
    args: ["run", "--config", "Caddyfile"],
    cwd: folder,
    env: { HOME: folder, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder },
  });
  scope.defer(() => caddy.stop("SIGKILL"));
  await caddy.prints(/serving initial configuration/);
  return port;
}

/** Passes nothing on. `seen` has what it was asked for. */
async function refusingProxy(scope, status) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(status).end('{"error": "denied"}');
  }).on("connect", (request, socket) => {
    seen.push(request.url);
    socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => void server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

Deno.test("through proxies", async (test) => {
  await using scope = new Scope();
  const [relay, authority] = await Promise.all([startRelay(scope), makeCertificates(scope)]);
  const port = await startCaddy(scope, relay);
  const [front, trusting] = [`https://127.0.0.1:${port}`, { NODE_EXTRA_CA_CERTS: authority }];

  await test.step("NODE_EXTRA_CA_CERTS is trusted, and is advised when it is missing", async () => {
    const trial = (login) => asService(scope, login, "reach", front, `${front}/release`);
    assert.deepEqual(await trial(trusting), ["reached", "9.9.9"]);
    assert.match((await trial({})).join(), /not trusted.*NODE_EXTRA_CA_CERTS.*,null$/);
  });

  await test.step("a certificate file may have a BOM and CRLF", async () => {
    const saved = scope.path("saved.pem");
    const text = Deno.readTextFileSync(authority).replaceAll("\n", "\r\n");
    Deno.writeTextFileSync(saved, `\ufeff${text}`);
    const login = { NODE_EXTRA_CA_CERTS: saved };
    assert.deepEqual(await asService(scope, login, "reach", front, `${front}/release`), [
      "reached",
      "9.9.9",
    ]);
  });

  await test.step("Friends is back after one timeout when every connection goes silent", async () => {
    const ca = Deno.readTextFileSync(authority);
    const socket = connect({ host: "127.0.0.1", port, ca, ALPNProtocols: ["h2", "http/1.1"] });
    await once(socket, "secureConnect");
    assert.equal(socket.alpnProtocol, "h2");
    socket.destroy();
    assert.deepEqual(await asService(scope, trusting, "silence", `${port}`), ["recovered"]);
  });

  await test.step("loopback goes round the user's proxy", async () => {
    const proxy = await refusingProxy(scope, 403);
    const addresses = [relay.url, `http://localhost:${relay.port}`, front, `${front}/release`];
    for (const names of [["http_proxy", "https_proxy"], ["ALL_PROXY"]]) {
      const proxies = Object.fromEntries(names.map((name) => [name, proxy.url]));
      const login = { ...trusting, ...proxies, no_proxy: "other.invalid" };
      const lines = await asService(scope, login, "reach", ...addresses);
      assert.deepEqual(lines, ["reached", "reached", "reached", "9.9.9"]);
    }
    assert.deepEqual(proxy.seen, []);
  });

  await test.step("a proxy's refusal is named as one", async () => {
    for (const status of [403, 407]) {
      const { url, seen } = await refusingProxy(scope, status);
      const [line] = await asService(scope, { https_proxy: url }, "reach", "https://relay.invalid");
      assert.deepEqual(seen, ["relay.invalid:443"]);
      assert.match(line, /^A proxy or firewall refused/);
      await assert.rejects(newInbox(scope, url), /A proxy or firewall refused/);
    }
    await assert.rejects(newInbox(scope, (await refusingProxy(scope, 404)).url), /no Pond relay/);
  });

  await test.step("a proxy whose relay is down says that", async () => {
    await relay.child.stop("SIGKILL");
    const [line] = await asService(scope, trusting, "reach", front);
    assert.match(line, /^A proxy answered, but could not reach the relay/);
  });
});

Deno.test("a service keeps the user's own exceptions to the proxy", () => {
  const { NO_PROXY } = serviceEnvironment({ NO_PROXY: "a.test, b.test", no_proxy: "c.test" }, "/p");
  assert.match(NO_PROXY, /^a\.test,b\.test,c\.test,localhost,/);
});
