/** Each agent's queue, against the real Claude Code. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { startKeyring } from "./support/keyring.ts";
import { eventually } from "./support/waiting.ts";
import { worldTest } from "./support/world.ts";

const TOUCH = { tool: "Bash", input: { command: "touch touched" } };

/** Each prompt that reached the model, without the words of Claude Code's own. */
const arrived = (world) =>
  world.api.prompts().flatMap((text) => text.match(/\b[A-Z]{3,}\d\b/) ?? []);

function editDatabase(world, sql, ...values) {
  const database = new DatabaseSync(`${world.pondHome}/state.db`);
  database.prepare(sql).run(...values);
  database.close();
}

worldTest("queued prompts arrive once and in order, never into a dialog or a draft", {
  script: { TOUCH1: [TOUCH], BREAK1: [{ status: 400 }] },
}, async (world, t) => {
  const owner = await world.owner();
  const { repo } = world;
  const gate = `${world.folder}/gate`;
  const command = `until [ -e ${gate} ]; do sleep 0.05; done`;
  await owner.call("settings.command", { repo, kind: "setup", command });
  const { id, worktree } = await world.json(["new", "TOUCH1"]);
  const queue = () => owner.agent(id).queue;
  const waitsFor = (pattern) => owner.until(() => pattern.test(queue()[0]?.waitsFor ?? ""));
  const add = (text) => owner.call("queue.add", { id, text });

  await t.step("through setup and a dialog, while the owner edits and reorders", async () => {
    const { position, waitsFor: why } = await world.json(["send", id, "--queue", "1"]);
    assert.deepEqual([position, why], [1, "It goes once the agent has started."]);
    const [dropped, last] = [await add("DROPPED1"), await add("!touch ran FIRST1")];
    world.write(gate, "");
    await waitsFor(/dialog/);
    assert.equal(owner.agent(id).status, "needs-you");
    await owner.call("queue.edit", { id, item: queue()[0].id, text: "SECOND1" });
    await owner.call("queue.remove", { id, item: dropped.id });
    await owner.call("queue.move", { id, item: last.id, place: 0 });
    await owner.type(await owner.terminal(id), "\x1b");
    await world.status(id, "idle");
    assert.deepEqual(arrived(world), ["TOUCH1", "FIRST1", "SECOND1"]);
    assert.ok(!existsSync(`${worktree}/touched`) && !existsSync(`${worktree}/ran`));
    const late = owner.call("queue.edit", { id, item: last.id, text: "late" });
    await assert.rejects(late, { code: "not-queued" });
  });

  await t.step("a draft stays as it is, and a failed request stops the rest", async () => {
    const terminal = await owner.terminal(id);
    await owner.type(terminal, "half");
    await eventually(async () => /❯.half/.test(await world.screen(id)));
    await add("BREAK1");
    await add("THIRD1");
    await waitsFor(/input box/);
    assert.match(await world.screen(id), /❯.half\s*\n─/);
    await owner.type(terminal, "\x15");
    await waitsFor(/request failed/);
    assert.deepEqual(queue().map(({ preview, isHeld }) => [preview, isHeld]), [["THIRD1", true]]);
  });

  await t.step("with no keyring, a restart carries it on, and nothing else does", async () => {
    const forged = [crypto.randomUUID(), id, "FORGED1"];
    editDatabase(world, "INSERT INTO queue VALUES (?, ?, ?, 0)", ...forged);
    const { stderr } = await world.pond(["daemon", "restart"]);
    assert.match(stderr, /held until you release them/);
    await world.status(id, "idle");
    assert.deepEqual(arrived(world).slice(-1), ["THIRD1"]);
    const [held, ...rest] = await world.json(["queue", id]);
    assert.deepEqual([held.text, held.isHeld, rest], ["FORGED1", true, []]);
    assert.deepEqual(await world.json(["queue", id, "--clear"]), []);
  });
});

worldTest("after a crash only what was sealed goes, in the sealed order", {
  linuxOnly: "it needs a private keyring",
}, async (world) => {
  await startKeyring(world);
  const { id } = await world.json(["new"]);
  await world.json(["stop", id]);
  const shell = world.shell();
  const sealed = () => Deno.readFile(`${world.pondHome}/settings.sealed`).catch(() => []);
  for (const text of ["ONE1", "EDITED1", "TWO1", "UNSURE1", "AFTER1"]) {
    const { length } = await sealed();
    await shell.call("queue.add", { id, text });
    await eventually(async () => (await sealed()).length > length);
  }
  await world.killDaemon();
  editDatabase(world, "UPDATE queue SET text = '#skill FORGED1' WHERE text = 'EDITED1'");
  editDatabase(world, "UPDATE queue SET rowid = -1 WHERE text = 'TWO1'");
  editDatabase(world, "UPDATE queue SET isSending = 1 WHERE text = 'UNSURE1'");

  await world.json(["resume", id]);
  await world.status(id, "idle");
  assert.deepEqual(arrived(world), ["ONE1", "TWO1"]);
  const left = await world.json(["queue", id]);
  assert.deepEqual(left.map(({ text }) => text), ["UNSURE1", "AFTER1", "#skill FORGED1"]);
  assert.match(left[0].waitsFor, /may have been sent/);
  assert.match(left[2].waitsFor, /cannot confirm/);

  await world.json(["queue", id, "--release"]);
  await world.status(id, "idle");
  assert.deepEqual(arrived(world).slice(2), ["UNSURE1", "AFTER1", "FORGED1"]);
  assert.match(world.api.prompts().at(-1), /^Message: #skill/);
});
