/** What network_test.ts runs in a process of its own. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { REQUEST_MS, SILENCE_MS } from "../../../lib/features/friends/service/limits.ts";
import { RelayApi } from "../../../lib/features/friends/service/relay_api.ts";
import { fetchLatest } from "../../../lib/features/updates/fetch_latest.ts";
import { identityOf, randomText } from "../../../lib/protocol/wire/suite.ts";
import { formGroup, Pond } from "./pond.ts";
import { newInbox } from "./raw.ts";
import { Scope } from "./scope.ts";
import { TestClock } from "./test_clock.ts";

/** A way to `port` whose open connections can be made to swallow everything, as after sleep. */
async function startWire(port) {
  const pairs = [];
  let swallowed = Promise.withResolvers();
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) socket.on("error", () => {});
    near.pipe(far).pipe(near);
    pairs.push([near, far]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `https://127.0.0.1:${server.address().port}`,
    /** Resolves once something has been sent into the silence. */
    silence() {
      swallowed = Promise.withResolvers();
      for (const [near, far] of pairs.splice(0)) {
        near.unpipe(far).on("data", () => swallowed.resolve()).resume();
        far.unpipe(near);
      }
      return swallowed.promise;
    },
  };
}

const TRIALS = {
  async reach(scope, ...addresses) {
    for (const address of addresses) {
      console.log(
        address.endsWith("/release")
          ? String(await fetchLatest(address, AbortSignal.timeout(30_000)))
          : await newInbox(scope, address).then(() => "reached", (error) => error.message),
      );
    }
  },

  async silence(scope, port) {
    const [wire, clock] = [await startWire(Number(port)), new TestClock()];
    const api = new RelayApi(wire.url, await identityOf(randomText()), clock);
    const register = () => api.register({ revision: 1, writers: [] });
    await Promise.all(Array.from({ length: 5 }, register));
    const sent = wire.silence();
    const lost = assert.rejects(register(), /Could not reach/);
    await sent;
    clock.advance(REQUEST_MS);
    await lost;
    await register();

    const ann = await Pond.start(scope, "Ann", wire.url);
    const bob = await Pond.start(scope, "Bob", wire.url);
    await formGroup(ann, bob);
    wire.silence();
    // A reconnection that took a silent connection would fail too, and say so.
    const reasons = new Set();
    for (const pond of [ann, bob]) {
      pond.client.watch(() => reasons.add(pond.client.connection.reason));
      pond.clock.advance(SILENCE_MS);
    }
    await ann.until(() => ann.client.connection.state === "offline");
    await ann.post("after the silence");
    await bob.gets("post", "after the silence");
    assert.deepEqual([...reasons].filter(Boolean), ["The connection to the relay was lost."]);
    console.log("recovered");
  },
};

{
  await using scope = new Scope();
  await TRIALS[Deno.args[0]](scope, ...Deno.args.slice(1));
}
Deno.exit();
