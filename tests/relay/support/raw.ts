/** The relay's routes with no client logic in between, for tests that need exact control. */
import assert from "node:assert/strict";
import { systemClock } from "../../../lib/base/async/clock.ts";
import { RelayApi } from "../../../lib/features/friends/service/relay_api.ts";
import { type Bytes, fromBase64 } from "../../../lib/protocol/wire/bytes.ts";
import type { ListenRequest } from "../../../lib/protocol/wire/requests.ts";
import type { RelayEvent } from "../../../lib/protocol/wire/stream.ts";
import { identityOf, randomBytes, randomText, writerOf } from "../../../lib/protocol/wire/suite.ts";
import { eventually, type Scope } from "./scope.ts";

/** Random bytes that a relay cannot tell from a sealed letter, or from a join with `kind` 1. */
export function fakeItem(size = 1024, kind = 2): Bytes {
  const item = randomBytes(size);
  item.set([1, kind]);
  return item;
}

export async function newOwner(scope: Scope, url: string) {
  const identity = await identityOf(randomText());
  const api = new RelayApi(url, identity, systemClock);
  scope.defer(() => api.close());
  return { api, identity, id: identity.id };
}

export async function newInbox(scope: Scope, url: string, writers = 1) {
  const owner = await newOwner(scope, url);
  const tokens = Array.from({ length: writers }, () => randomText());
  await owner.api.register({ revision: 1, writers: tokens.map((t) => ({ writer: writerOf(t) })) });
  return { ...owner, tokens };
}

/** Resolves once the stream is open. `items(n)` then resolves to its next `n` items. */
export async function listenTo(scope: Scope, api: RelayApi, groups: ListenRequest["groups"] = []) {
  const stop = new AbortController();
  scope.defer(() => stop.abort());
  const stream = api.listen({ groups }, stop.signal);
  const waiting: { writer: string; item: Bytes }[] = [];
  const logEvents: RelayEvent[] = [];
  let opened = false;
  async function read(condition: () => boolean) {
    while (!condition() && !stop.signal.aborted) {
      for (const event of (await stream.next()).value ?? []) {
        if (event.type === "item") waiting.push({ ...event, item: fromBase64(event.item) });
        if ("group" in event) logEvents.push(event);
      }
      opened = true;
    }
  }
  // One deadline for the whole wait, since pings would renew one for each event.
  const until = (condition: () => boolean) => eventually(String(condition), read(condition));
  await until(() => opened);
  return {
    logEvents,
    until,
    async items(count: number) {
      await until(() => waiting.length >= count);
      return waiting.splice(0, count);
    },
  };
}

export function refused(code: string, promise: Promise<unknown>) {
  return assert.rejects(promise, { name: "Refusal", code });
}
