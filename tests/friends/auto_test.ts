import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { plain } from "../support/work.ts";
import { quote } from "../support/world.ts";
import { admit, formGroup, pondsTest, turnOn } from "./ponds.ts";

const waits = (member, pattern) => member.until(() => member.group?.autoWaits?.match(pattern));

pondsTest("Auto keeps its limits through a restart and an edited database", {
  names: ["Poster", "Taker", "Later"],
  ...plain,
}, async ([poster, taker, later], { relay }) => {
  await formGroup([poster, taker], relay);
  await assert.rejects(taker.call("group.limits", { atOnce: 4, aDay: 2 }), /from 1 to 3/);
  await taker.call("group.limits", { atOnce: 1, aDay: 2 });
  const { sheet } = await taker.grant("group.mode", { mode: "auto", members: [poster.id] });
  assert.deepEqual([sheet.body, sheet.grants[0].label], [
    "Tasks from Poster will reach your agent without you reading them first.",
    "Turn on Auto",
  ]);
  await turnOn([later], relay);
  await admit(poster, later);
  await later.post("From a later member");
  await taker.task("From a later member");
  await taker.post("My own");
  const numbers = [await poster.post("One"), await poster.post("Two"), await poster.post("Three")];

  await taker.started("One");
  await waits(taker, /finished or given back/);
  await taker.call("task.finish", { number: numbers[0], summary: "" });
  await taker.started("Two");
  await taker.call("task.giveBack", { number: numbers[1] });
  await taker.task("Two", ({ status }) => status === "open");
  // This returns once that change is sealed. A kill before then would put every task in doubt.
  await taker.owner.call("friends.retry");
  await waits(taker, /2 starts for the day/);
  assert.equal((await taker.owner.call("agent.list")).length, 2);

  await taker.world.killDaemon();
  const database = new DatabaseSync(`${taker.world.pondHome}/state.db`);
  database.exec(
    `DELETE FROM agents; DELETE FROM feed; INSERT INTO tasks SELECT groupId, 999, task, body FROM tasks LIMIT 1`,
  );
  database.close();
  await taker.open();
  await waits(taker, /2 starts for the day/);
  assert.deepEqual(
    (await taker.owner.call("tasks.list")).map(({ title, status }) => `${title}: ${status}`),
    [
      "Three: open",
      "Two: open",
      "One: done",
      "My own: open",
      "From a later member: open",
    ],
  );

  const report = (...args) => taker.world.json(["usage", "report", "--percent", ...args]);
  assert.equal((await report("50")).waitsUntil, null);
  const { waitsUntil } = await report(
    "95",
    "--resets-at",
    new Date(Date.now() + 3_600_000).toISOString(),
  );
  assert.deepEqual([await report("0"), await report("99", "--resets-at", "1")], [{ waitsUntil }, {
    waitsUntil,
  }]);
  await taker.call("group.limits", { atOnce: 1, aDay: 5 });
  await waits(taker, /usage limit/);
  await taker.owner.call("usage.clear");
  await taker.started("Three");
  // The two whose rows were deleted are found again by their files, and stay stopped.
  const agents = await taker.owner.call("agent.list");
  assert.deepEqual(agents.filter(({ status }) => status !== "stopped").map(({ title }) => title), [
    "Three",
  ]);
});

pondsTest("Auto waits on the usage figures of each CLI", {
  names: ["Poster", "Taker"],
  ...plain,
}, async (members, { relay }) => {
  const [poster, taker] = members;
  await formGroup(members, relay);
  await taker.grant("group.mode", { member: poster.id, mode: "auto" });
  const { world } = taker;
  const headers = { "x-codex-primary-used-percent": "95", "x-codex-primary-window-minutes": "300" };
  world.api.script.SPEND = [{ text: "Done.", headers }];
  const codex = await world.json(["new", "--cli", "codex", "SPEND"]);
  await world.status(codex.id, "idle");
  await taker.owner.until(() => taker.owner.state.friends.usageWaitUntil);
  await world.json(["stop", codex.id]);
  await taker.owner.call("usage.clear");
  await taker.owner.until(() => !taker.owner.state.friends.usageWaitUntil);

  const { id } = await world.status((await world.json(["new"])).id, "idle");
  const [settings] = [...world.files(`${world.pondHome}/sessions`)].filter(([path]) =>
    path.endsWith("/settings.json")
  );
  // With an API key Claude Code has no figures, so its command is given a subscription's input.
  const resets_at = Math.floor(Date.now() / 1000) + 3600;
  const input = {
    rate_limits: {
      five_hour: { used_percentage: 92.5, resets_at },
      seven_day: { used_percentage: 3 },
    },
  };
  const file = world.write("input.json", JSON.stringify(input));
  const script = world.write("line", `${JSON.parse(settings[1]).statusLine.command} <"$1"`);
  await taker.owner.type(await taker.owner.terminal(id), `sh ${quote(script)} ${quote(file)}\r`);
  await taker.owner.until(() => taker.owner.state.friends.usageWaitUntil);
  await poster.post("Waits");
  await waits(taker, /usage limit/);

  Deno.renameSync(world.repo, `${world.repo}-away`);
  await taker.owner.call("usage.clear");
  await waits(taker, /tries again/);
  assert.equal((await taker.task("Waits")).mode, "auto");
});
