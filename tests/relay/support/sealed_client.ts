/**
 * A client on the real sealed store, in a process of its own since the keyring is found through the
 * environment: `sealed_client.ts FOLDER RELAY [LINK]`. It prints each group that it was added to.
 */
import { systemClock } from "../../../lib/base/async/clock.ts";
import { FriendsClient } from "../../../lib/features/friends/service/client.ts";
import { Journal } from "../../../lib/features/friends/service/journal.ts";
import { keyringEntry } from "../../../lib/core/settings/keyring.ts";
import { SealedStore } from "../../../lib/core/settings/sealed_store.ts";

const [folder, address, link] = Deno.args;
const secrets = new SealedStore(`${folder}/sealed`, keyringEntry(folder));
await secrets.load();
const client = new FriendsClient(await Journal.open(`${folder}/db`, secrets, systemClock));
let printed = 0;
client.watch(() => {
  for (const event of client.events(printed)) {
    printed = event.number;
    if (event.type !== "group-joined") continue;
    console.log(`group ${client.groups.find(({ id }) => id === event.group).name}`);
  }
});
await client.setName("sealed");
await client.connect({ address });
if (link) await client.join(link);
