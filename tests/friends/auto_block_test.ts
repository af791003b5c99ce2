import assert from "node:assert/strict";
import { plain } from "../support/work.ts";
import { formGroup, pondsTest } from "./ponds.ts";

pondsTest("Auto gives back a task whose poster is blocked while the relay holds the take", {
  names: ["Poster", "Taker"],
  ...plain,
}, async (members, { relay }) => {
  const [poster, taker] = members;
  await formGroup(members, relay);
  await poster.post("Unwanted");
  await taker.task("Unwanted");
  await taker.until(() => taker.group.status === "ready");

  relay.child.signal("SIGSTOP");
  try {
    await taker.grant("group.mode", { mode: "auto", members: [poster.id] });
    await taker.until(() => taker.group.unsent === 1);
    await taker.grant("friends.block", { friend: poster.id });
  } finally {
    relay.child.signal("SIGCONT");
  }

  const { entry } = await taker.until(() =>
    taker.owner.messages.find(({ entry }) => /^Auto (took|left)/.test(entry?.text))
  );
  assert.match(entry.text, /^Auto left/);
  assert.deepEqual(await taker.owner.call("agent.list"), []);
});
