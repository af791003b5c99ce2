import assert from "node:assert/strict";
import { duplexPair } from "node:stream";
import { Changes } from "../../../base/async/changes.ts";
import { systemClock } from "../../../base/async/clock.ts";
import { openDatabase } from "../../../core/store/database.ts";
import { linkOver } from "../../../protocol/link.ts";
import { EVENT_PAGE } from "../service/limits.ts";
import { SERVICE_PROTOCOL } from "../service/service_api.ts";
import { Friends } from "./friends.ts";
import { toMessage } from "./posts.ts";

/** Friends with a service that has one ready group, whose `posts` are all still unread. */
function friendsWith(posts) {
  let events = posts.map((post, index) => ({
    type: "post",
    number: index + 1,
    group: "g",
    position: index + 1,
    author: "poster",
    time: 0,
    ...toMessage(post),
  }));
  const [ours, theirs] = duplexPair();
  const methods = {
    open() {},
    setName() {},
    connect() {},
    view: () => ({
      id: "me",
      groups: [{ id: "g", settings: "", posts: [], members: [], status: "ready" }],
    }),
    events: () => events.slice(0, EVENT_PAGE),
    acknowledge([last]) {
      events = events.filter(({ number }) => number > last);
      daemon.tell("changed", null);
    },
  };
  const daemon = linkOver(theirs, { protocol: SERVICE_PROTOCOL, methods });
  const values = new Map();
  return new Friends({
    clock: systemClock,
    changes: new Changes(),
    home: {},
    projects: { repos: [] },
    database: openDatabase(":memory:"),
    store: {
      canSave: true,
      withdrawals: { setRule() {} },
      get: (name) => values.get(name),
      set: (name, value) => Promise.resolve(void values.set(name, value)),
    },
    launch: () => Promise.resolve(ours),
  });
}

Deno.test("a group is not ready while a page of its events is unread", async () => {
  const friends = friendsWith([
    { kind: "task", title: "Title", body: "", project: "p", byAgent: false, from: null },
    ...Array(EVENT_PAGE).fill({ kind: "progress", task: 1, text: "" }),
    { kind: "cancel", task: 1 },
  ]);
  const ready = friends.news.until(() => friends.view?.groups[0].status === "ready", { ms: 10_000 })
    .then((isReady) => isReady && friends.book.of("g")[0].status);
  await friends.turnOn({ name: "Me", relay: "relay.test" });
  assert.equal(await ready, "cancelled");
  friends.slot.stop();
});
