import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { toMessage } from "../../lib/features/friends/tasks/posts.ts";
import { parseEntry } from "../../lib/protocol/wire/entry.ts";
import { toJson } from "../../lib/protocol/wire/json.ts";
import { randomText } from "../../lib/protocol/wire/suite.ts";
import { turnRogue } from "../relay/support/member.ts";
import { Pond } from "../relay/support/pond.ts";
import { eventually, PATIENCE_MS } from "../support/waiting.ts";
import { plain } from "../support/work.ts";
import { pondsTest, PROJECT } from "./ponds.ts";
import { Seat } from "./windows.ts";

const ITEMS = 10_000;

const draft = (post) => ({
  body: toJson({ id: randomText(16), time: Date.now(), ...toMessage(post) }),
});
const task = (title) =>
  draft({ kind: "task", title, body: "", project: PROJECT, byAgent: false, from: null });

/** Puts signed entries straight into the relay's database, since each append waits for the disk. */
async function storeInLog(relay, rogue, drafts) {
  const rows = [];
  for (const draft of drafts) {
    const sealed = await rogue.seal(draft);
    rogue.tip = parseEntry(sealed);
    rows.push([rogue.tip.position, sealed]);
  }
  const log = rogue.group.id;
  using database = new DatabaseSync(`${relay.data}/relay.db`, { timeout: PATIENCE_MS });
  database.exec("BEGIN IMMEDIATE");
  const insert = database.prepare(
    "INSERT INTO entries SELECT log, ?, writer, 1, stored, ? FROM entries WHERE log = ? AND place = 1",
  );
  for (const row of rows) insert.run(...row, log);
  database.prepare("UPDATE logs SET head = ?, hash = ? WHERE id = ?")
    .run(rogue.tip.position, rogue.tip.hash, log);
  database.exec("COMMIT");
}

pondsTest("a flood of 10,000 items from a member leaves the window usable", {
  names: ["Reader"],
  ...plain,
}, async ([member], { relay, scope }) => {
  const [reader, flooder] = await Promise.all([
    Seat.open(member),
    Pond.start(scope, "Flooder", relay.url),
  ]);
  const { ui, page } = reader;
  await ui.add("Own work");
  await reader.turnOn(relay.url);
  await reader.openInvite(await flooder.client.invite());
  const { id, safetyCode } = await flooder.until(() => flooder.client.friends[0]);
  await flooder.client.accept(id, safetyCode);
  const group = await flooder.client.createGroup("Loud");
  const projects = [{ key: PROJECT, name: "app" }];
  await flooder.client.editGroup(group, JSON.stringify({ projects }));
  await flooder.client.addMember(group, id);
  await flooder.until(() => flooder.group.unsent === 0 && flooder.group.members.length === 2);
  await reader.sees("2 members, 1 project");

  const rogue = await turnRogue(scope, flooder);
  const first = rogue.tip.position + 1;
  await storeInLog(
    relay,
    rogue,
    Array.from({ length: ITEMS }, (_, i) => task(`Flood ${i} \u202e<img src=x>`)),
  );
  // An entry that comes the usual way has the relay deliver all those before it.
  await rogue.append(draft({ kind: "cancel", task: first }));
  await rogue.append(task("The last"));

  const use = async () => {
    await ui.show("Own work");
    await ui.run("echo $((6 * 7))-typed");
    await ui.sees(/^42-typed$/m);
    await ui.run("clear");
    await ui.chord("I");
    await reader.task("Open", "Flood 40 <").click();
    await reader.sees("Flood 40 <img src=x>", ".task");
  };
  await ui.button(/^Inbox 50/).waitFor();
  await use();

  await reader.task("Open", "The last").waitFor({ timeout: 8 * PATIENCE_MS });
  await use();
  assert.ok(await page.locator(".task-row").count() < 30);
  await reader.click("Show 25 more");
  await reader.task("Open", "Flood 1 <").waitFor();
  const notified = ui.world.notifier.shown.filter(({ title }) => title.includes("Loud"));
  assert.equal(notified.length, 1);
  await eventually(() => !ui.world.notifier.showing.has(notified[0].key));
});
