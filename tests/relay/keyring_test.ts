import assert from "node:assert/strict";
import { startKeyring } from "../support/keyring.ts";
import { worldTest } from "../support/world.ts";
import { Child } from "./support/child.ts";
import { Pond } from "./support/pond.ts";
import { startRelay } from "./support/relay.ts";
import { eventually, Scope } from "./support/scope.ts";

const CLIENT = `${import.meta.dirname}/support/sealed_client.ts`;

worldTest(
  "a client on the sealed store keeps its keys through a crash and a locked keyring",
  { linuxOnly: "a private keyring needs D-Bus" },
  async (world) => {
    const keyring = await startKeyring(world);
    await using scope = new Scope();
    const { url } = await startRelay(scope);
    const folder = scope.path("pond");
    Deno.mkdirSync(folder);
    function start(...link) {
      const env = { DBUS_SESSION_BUS_ADDRESS: world.env.DBUS_SESSION_BUS_ADDRESS };
      const child = new Child(Deno.execPath(), {
        args: ["run", "-A", CLIENT, folder, url, ...link],
        env,
      });
      scope.defer(() => child.stop("SIGKILL"));
      return child;
    }

    const a = await Pond.start(scope, "a", url);
    const first = start(await a.client.invite());
    const sealed = await a.until(() => a.client.friends[0]);
    await a.client.accept(sealed.id, sealed.safetyCode);
    const addTo = async (name) => {
      await a.client.addMember(await a.client.createGroup(name), sealed.id);
      await a.until(() => a.client.groups.every(({ members }) => members.length === 2));
    };
    await addTo("private words");
    await a.delivered(sealed);
    await first.stop("SIGKILL");
    const files = [...world.files(folder).values()];
    assert.ok(files.length >= 2);
    for (const text of files) assert.doesNotMatch(text, /private words|"seed/);

    // With the keyring locked the store looks empty, which must not lead to new keys.
    await keyring.lock();
    const locked = start();
    assert.equal((await eventually("an exit", locked.ended)).code, 1);
    assert.match(locked.output, /keyring-unavailable|Refusal/);

    await keyring.unlock();
    await addTo("later");
    const [groups] = await start().prints(/^group .*later\n/ms);
    assert.equal(groups, "group private words\ngroup later\n");
  },
);
