import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { inviteToken } from "../../lib/protocol/wire/invite.ts";
import { formGroup, Pond } from "./support/pond.ts";
import { sqlAt, startPostgres } from "./support/postgres.ts";
import { startRelay } from "./support/relay.ts";
import { scopedTest } from "./support/scope.ts";

const RELAY_SECRET = "the secret of this relay";
const WORDS = ["name-of-admin", "name-of-member", "name-of-leaver", "Builders", "private words"];

/** Uses every kind of item, and leaves some waiting. Resolves to what the relay must not keep. */
async function fullRun(scope, flags) {
  const secretFile = scope.path("secret");
  Deno.writeTextFileSync(secretFile, RELAY_SECRET);
  const relay = await startRelay(scope, { flags: [...flags, "--secret-file", secretFile] });
  const ponds = await Promise.all(
    WORDS.slice(0, 3).map((name) => Pond.start(scope, name, relay.url, RELAY_SECRET)),
  );
  const [a, b, c] = ponds;
  await formGroup(a, b, c);
  const keys = [a.state.groups[0].key];
  await a.client.editGroup(a.group.id, "private words");
  await c.client.leaveGroup(c.group.id);
  await b.post("private words");
  await Promise.all([a.gets("post", "private words"), c.until(() => !c.group)]);

  await b.disconnect();
  await a.say(b, "private words");
  await a.client.remove(c.id);
  await a.client.invite();
  await (await fetch(`${relay.url}/v1/private words`, { method: "POST", body: "?" })).body.cancel();

  for (const { seed, friends, groups, invites } of ponds.map((pond) => pond.state)) {
    keys.push(
      seed,
      ...friends.flatMap(({ token, pairing, card }) => [token, pairing, card.sealKey]),
    );
    keys.push(...groups.flatMap(({ token, key }) => [token, key]));
    keys.push(...invites.flatMap(({ secret }) => [secret, inviteToken(secret)]));
  }
  const texts = [...WORDS, RELAY_SECRET, "127.0.0.1", ...keys].map((text) => Buffer.from(text));
  const forbidden = [...texts, ...keys.map((key) => Buffer.from(key, "base64url"))];
  return { relay, ponds, forbidden };
}

function assertClean(stored: Buffer, forbidden: Buffer[], present: string) {
  assert.ok(stored.includes(present), "The search must be able to find what is there.");
  for (const bytes of forbidden) {
    for (const form of [bytes, bytes.toString("hex")]) {
      assert.ok(!stored.includes(form), `Found ${bytes}`);
    }
  }
}

async function assertQuietLog({ child, url }) {
  await child.stop("SIGTERM");
  assert.equal(child.output, `pond-relay: started on ${url}\npond-relay: stopped\n`);
}

function filesIn(folder: string, prefix: string) {
  // The reserve is megabytes of noise, and is never given anything that arrives.
  const names = readdirSync(folder).filter((name) =>
    name.includes(prefix) && name !== "relay.reserve"
  );
  return Buffer.concat(names.map((name) => readFileSync(`${folder}/${name}`)));
}

scopedTest("SQLite's files and the log hold no plaintext, token or address", async (scope) => {
  const { relay, ponds, forbidden } = await fullRun(scope, []);
  // While it runs, the write-ahead log still has the rows that were deleted.
  assertClean(filesIn(relay.data, ""), forbidden, ponds[0].id);
  assertClean(filesIn(scope.folder, ".db"), forbidden, "events");
  await assertQuietLog(relay);
  assertClean(filesIn(relay.data, ""), forbidden, ponds[0].id);
  assert.equal(Deno.statSync(`${relay.data}/relay.db`).mode & 0o777, 0o600);
});

scopedTest("PostgreSQL's tables and the log hold no plaintext, token or address", async (scope) => {
  const database = await (await startPostgres(scope)).create();
  const { relay, ponds, forbidden } = await fullRun(scope, ["--database", database]);
  await assertQuietLog(relay);
  const tables = await sqlAt(
    database,
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
  );
  const rows = [];
  for (const { tablename } of tables) {
    rows.push(...await sqlAt(database, `SELECT t::text FROM ${tablename} t`));
  }
  assertClean(Buffer.from(JSON.stringify(rows)), forbidden, ponds[0].id);
  assert.ok(!existsSync(relay.data));
});
