/** pond-relay as its operator meets it. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import { VERSION } from "../../lib/base/version.ts";
import { Child } from "./support/child.ts";
import { newInbox } from "./support/raw.ts";
import { spawnRelay, startRelay } from "./support/relay.ts";
import { eventually, freePort, scopedTest } from "./support/scope.ts";

const USAGE = ["--listen", "127.0.0.1:0", "--data", "data"];

function write(scope, content, name = "file") {
  const path = scope.path(name);
  Deno.writeFileSync(path, Buffer.from(content));
  return path;
}

async function finish(scope, args) {
  const child = spawnRelay(scope, args);
  return { code: (await eventually("an exit", child.ended)).code, output: child.output };
}

scopedTest("it exits 2 on bad usage and 1 when it cannot start, and says why", async (scope) => {
  const running = await startRelay(scope);
  const [file, broken] = [write(scope, "short"), scope.path("broken")];
  Deno.mkdirSync(broken);
  Deno.writeTextFileSync(`${broken}/relay.db`, "not a database ".repeat(100));
  const utf16 = write(scope, Buffer.from("\ufeffa secret of some length", "utf16le"));
  const database = `postgres://pond:hunter2@127.0.0.1:${freePort()}/pond`;
  const cases = [
    [["--data", ""], 2, /--data is empty/],
    [["--listen", `127.0.0.1:${running.port}`], 1, /Could not listen.*in use/],
    [["--data", `${file}/data`], 1, /Could not open the database/],
    [["--data", broken], 1, /Could not open the database.*not a database/],
    [["--data", running.data], 1, /Another relay is using/],
    [["--database", database], 1, /Could not open the database/],
    [["--secret-file", file], 1, /16 to 256 characters/],
    [["--secret-file", write(scope, "a secret of some length\nand a note")], 1, /one line/],
    [["--secret-file", utf16], 1, /not UTF-8/],
    [["--tls-cert", file, "--tls-key", file], 1, /not a PEM certificate/],
  ];
  for (const [args, expected, message] of cases) {
    const { code, output } = await finish(scope, [...USAGE, ...args]);
    assert.equal(code, expected, output);
    assert.match(output, message);
    assert.doesNotMatch(output, /hunter2|\n\s+at /);
  }
});

scopedTest("it takes --help, --version and --json", async (scope) => {
  assert.match((await finish(scope, ["--help"])).output, /^Usage: pond-relay/);
  const version = await finish(scope, ["--version", "--json"]);
  assert.deepEqual([version.code, JSON.parse(version.output)], [0, { version: VERSION }]);
  const misuse = await finish(scope, ["--json"]);
  assert.deepEqual([misuse.code, JSON.parse(misuse.output).error.kind], [2, "usage"]);
  const child = spawnRelay(scope, [...USAGE, "--json"]);
  const { url, pid } = JSON.parse((await child.prints(/^\{.*\}$/m))[0]);
  assert.deepEqual([await (await fetch(`${url}/healthz`)).text(), pid], ["ok\n", child.pid]);
});

scopedTest(
  "an odd relative folder holds the data, and a newer schema is left as is",
  async (scope) => {
    const data = "file:a b/é?mode=memory#%41";
    const { url, child } = await startRelay(scope, { data });
    const { id } = await newInbox(scope, url);
    await child.stop("SIGTERM");
    const path = `${scope.folder}/${data}/relay.db`;
    {
      using database = new DatabaseSync(path);
      assert.equal(database.prepare("SELECT id FROM inboxes").get().id, id);
      database.exec("UPDATE schema_version SET version = 99");
    }
    const before = Deno.readFileSync(path);
    const { code, output } = await finish(scope, [...USAGE, "--data", data]);
    assert.equal(code, 1);
    assert.match(output, /version 99.*Run a newer pond-relay/);
    assert.deepEqual(Deno.readFileSync(path), before);
  },
);

scopedTest("SIGUSR1 neither opens the inspector nor stops the relay", async (scope) => {
  const { url, child } = await startRelay(scope);
  child.signal("SIGUSR1");
  await newInbox(scope, url);
  assert.equal((await child.stop("SIGINT")).code, 0);
  assert.equal(child.output, `pond-relay: started on ${url}\npond-relay: stopped\n`);
});

scopedTest("it serves HTTPS from certificate files, and clients check them", async (scope) => {
  const [cert, key, config] = ["cert", "key", "config"].map((name) => scope.path(name));
  Deno.writeTextFileSync(
    config,
    "[req]\nprompt=no\ndistinguished_name=name\nx509_extensions=more\n[name]\nCN=relay\n" +
      "[more]\nsubjectAltName=IP:127.0.0.1\nbasicConstraints=CA:FALSE\n",
  );
  const make = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-config", config];
  const openssl = new Child("openssl", { args: [...make, "-out", cert, "-keyout", key] });
  assert.ok((await openssl.ended).success, openssl.output);
  const [savedCert, savedKey] = [cert, key].map((path) =>
    write(scope, "\ufeff" + Deno.readTextFileSync(path).replaceAll("\n", "\r\n"))
  );
  const { url, child } = await startRelay(scope, {
    flags: ["--tls-cert", savedCert, "--tls-key", savedKey],
  });
  await assert.rejects(newInbox(scope, url), /certificate/);

  const support = (name) => JSON.stringify(import.meta.resolve(`./support/${name}.ts`));
  const script = `
    import { befriend, startPonds } from ${support("pond")};
    import { Scope } from ${support("scope")};
    await using scope = new Scope();
    await befriend(...await startPonds(scope, "${url}", "a", "b"));`;
  const trusting = new Child(Deno.execPath(), {
    args: ["eval", "--ext=ts", "--cert", cert, script],
  });
  assert.ok((await trusting.ended).success, trusting.output);
  await child.stop("SIGTERM");
  assert.match(child.output, /^pond-relay: started on https:\S+\npond-relay: stopped\n$/);
});
