import { systemClock } from "../../../lib/base/async/clock.ts";
import { RelayApi } from "../../../lib/features/friends/service/relay_api.ts";
import { toBase64 } from "../../../lib/protocol/wire/bytes.ts";
import { parseEntry, sealEntry } from "../../../lib/protocol/wire/entry.ts";
import { sealItem } from "../../../lib/protocol/wire/item.ts";
import { toJson } from "../../../lib/protocol/wire/json.ts";
import { identityOf, randomText } from "../../../lib/protocol/wire/suite.ts";
import { NOTES, type Pond } from "./pond.ts";
import type { Scope } from "./scope.ts";

export function postBody(text: string) {
  return toJson({ id: randomText(16), time: 0, kind: "task", text });
}

/** Closes a member's client and takes over its keys, to send what no honest client would. */
export async function turnRogue(scope: Scope, pond: Pond, known?) {
  await pond.client.close();
  const { seed, groups, friends, queues } = pond.state;
  const group = known ?? groups[0];
  const identity = await identityOf(seed);
  const api = new RelayApi(pond.relay.address, identity, systemClock);
  scope.defer(() => api.close());
  const friend = (other: Pond) => friends.find(({ card }) => card.id === other.id);
  const rogue = {
    identity,
    group,
    api,
    /** The entry that it takes to be the last. */
    tip: { position: group?.position, hash: group?.hash },
    seal(draft, signer = identity) {
      const { position, hash } = rogue.tip;
      const place = { group: group.id, position: position + 1, previous: hash };
      return sealEntry(signer, { kind: "post", key: group.key, ...place, ...draft });
    },
    async append(draft, signer = identity) {
      const sealed = await rogue.seal(draft, signer);
      await api.append(group.token, { entry: toBase64(sealed) });
      rogue.tip = parseEntry(sealed);
    },
    async send(to: Pond, item) {
      await api.post(to.id, friend(to).token, await sealItem(identity, friend(to), item));
    },
    /** Sends `letter` as the next in sequence. */
    write(to: Pond, letter) {
      const span = queues[friend(to).queue] ??= { next: 1 };
      NOTES.set(`${friend(to).pairing} ${identity.id} ${span.next}`, letter.note);
      return rogue.send(to, { kind: "letter", sequence: span.next++, body: toJson(letter) });
    },
  };
  return rogue;
}
