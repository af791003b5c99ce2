/** The built relay on a small tmpfs, in a mount namespace that ends with the test. */
import assert from "node:assert/strict";
import { delay } from "../../lib/base/async/deadline.ts";
import { executable } from "../../lib/os/install/layout.ts";
import { itemDigest } from "../../lib/protocol/wire/item.ts";
import { writerOf } from "../../lib/protocol/wire/suite.ts";
import { CACHED_INSTALL } from "../support/cached_install.ts";
import { Child } from "./support/child.ts";
import { fakeItem, listenTo, newInbox, refused } from "./support/raw.ts";
import { UNLIMITED } from "./support/relay.ts";
import { eventually, freePort, Scope } from "./support/scope.ts";

async function smallDisk(scope, megabytes) {
  const [folder, port] = [scope.path("disk"), freePort()];
  Deno.mkdirSync(folder);
  const mount = `mount -t tmpfs -o size=${megabytes}m none "$0" && echo mounted && exec sleep 600`;
  const holder = new Child("unshare", { args: ["-rm", "sh", "-c", mount, folder] });
  scope.defer(() => holder.stop("SIGKILL"));
  await holder.prints(/mounted/);
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    other: `/proc/${holder.pid}/root${folder}/other`,
    async health() {
      const response = await fetch(`${url}/healthz`);
      await response.text();
      return response.status;
    },
    async start() {
      const enter = ["-t", `${holder.pid}`, "-U", "-m", "--preserve-credentials"];
      const flags = ["--listen", `127.0.0.1:${port}`, "--data", `${folder}/data`, ...UNLIMITED];
      const args = [...enter, executable(CACHED_INSTALL, "pond-relay"), ...flags];
      const relay = new Child("nsenter", { args });
      scope.defer(() => relay.stop("SIGKILL"));
      await relay.prints(/started on/);
      return relay;
    },
  };
}

/** Posts, `together` at a time, until none is taken. Resolves to the names of those that were. */
async function fill({ api, id, tokens: [token] }, size, together) {
  const taken = [];
  for (let before = -1; taken.length > before;) {
    before = taken.length;
    await Promise.all(Array.from({ length: together }, async () => {
      const item = fakeItem(size);
      await api.post(id, token, item).then(
        () => taken.push({ writer: writerOf(token), digest: itemDigest(item) }),
        (error) => assert.equal(error.code, "busy"),
      );
    }));
  }
  return taken;
}

function diskTest(name, body) {
  Deno.test({ name, ignore: Deno.build.os !== "linux" }, async () => {
    await using scope = new Scope();
    await body(scope);
  });
}

for (const [megabytes, size, together] of [[3, 4096, 4], [12, 65_536, 16], [60, 65_536, 64]]) {
  diskTest(
    `items that fill a disk of ${megabytes} MB are still read and deleted`,
    async (scope) => {
      const disk = await smallDisk(scope, megabytes);
      const relay = await disk.start();
      const inbox = await newInbox(scope, disk.url);
      assert.equal(await disk.health(), 200);
      const taken = await fill(inbox, size, together);
      assert.ok(taken.length * size > megabytes * 2 ** 20 / 32, `${taken.length} items`);
      assert.equal(await disk.health(), 503);
      await inbox.api.acknowledge([taken.pop()]);

      await relay.stop(megabytes === 12 ? "SIGTERM" : "SIGKILL");
      await disk.start();
      taken.push(...await fill(inbox, size, together));
      assert.equal(await disk.health(), 503);
      await newInbox(scope, disk.url);
      const items = await (await listenTo(scope, inbox.api)).items(taken.length);
      assert.deepEqual(
        items.map(({ item }) => itemDigest(item)).sort(),
        taken.map(({ digest }) => digest).sort(),
      );
      while (taken.length > 0) await inbox.api.acknowledge(taken.splice(0, 64));
      assert.equal(await disk.health(), 200);
      await inbox.api.post(inbox.id, inbox.tokens[0], fakeItem(size));
    },
  );
}

diskTest("when another program fills the disk, the relay says so, and recovers", async (scope) => {
  const disk = await smallDisk(scope, 8);
  await disk.start();
  const { api, id, tokens: [token] } = await newInbox(scope, disk.url);
  const item = fakeItem();
  await api.post(id, token, item);
  assert.throws(() => Deno.writeFileSync(disk.other, new Uint8Array(9 * 2 ** 20)), /No space/);
  assert.equal(await disk.health(), 503);
  await refused("busy", api.post(id, token, fakeItem()));
  await api.acknowledge([{ writer: writerOf(token), digest: itemDigest(item) }]);

  Deno.removeSync(disk.other);
  const healthy = async () => {
    while (await disk.health() !== 200) await delay(100);
  };
  await eventually("health", healthy());
  for (let count = 0; count < 16; count++) await api.post(id, token, fakeItem(65_536));
});
