/** Following agents from a script. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTerminal } from "./support/on_terminal.ts";
import { eventually } from "./support/waiting.ts";
import { plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("events, waiting on several, rename and progress", plain, async (world, t) => {
  const first = await world.json(["new", "--title", "First"]);
  await world.status(first.id, "idle");
  const place = { cwd: world.repo, env: world.env };
  const follower = spawn(`${world.install}/bin/pond`, ["events", "--json"], place);
  world.onClose(() => follower.kill());
  let printed = "";
  follower.stdout.on("data", (chunk) => printed += chunk);
  const statuses = (id) =>
    printed.split("\n").slice(0, -1).map((line) => JSON.parse(line))
      .filter(({ agent }) => agent === id).map(({ status }) => status).join(" ");
  await eventually(() => statuses(first.id) === "idle");
  const second = await world.json(["new"]);
  const both = [first.id, second.id];

  await t.step("wait", async () => {
    const all = await world.json(["wait", ...both, "--all"]);
    assert.deepEqual(all.map(({ id, status }) => [id, status]), both.map((id) => [id, "idle"]));
    assert.equal((await world.failure(["wait", first.id, "zz"])).code, "no-such-agent");
    const stopped = world.pond(["wait", ...both, "--status", "stopped"]);
    await world.json(["stop", second.id]);
    assert.equal((await stopped).stdout, `${second.id} stopped\n`);
    const late = ["wait", ...both, "--all", "--status", "stopped", "--timeout", "0.1"];
    const { exit, message } = await world.failure(late);
    assert.equal(exit, 4);
    assert.ok(message.startsWith(`Still waiting for ${first.id}. `), message);
  });

  await t.step("rename", async () => {
    assert.equal((await world.json(["rename", first.id, "New", "name"])).title, "New name");
    assert.equal((await world.failure(["rename", first.id, "a\x1b[2J"])).exit, 2);
  });

  await t.step("events come in order, and end with their reader", async () => {
    await eventually(() => statuses(second.id).endsWith("stopped"));
    assert.equal(statuses(second.id), "starting idle stopped");
    const exited = once(follower, "exit");
    follower.stdout.destroy();
    await once(follower.stdout, "close");
    await world.json(["archive", second.id]);
    assert.deepEqual(await exited, [0, null]);
  });

  await t.step("a terminal shows progress, and then only the result", async () => {
    let stop;
    const watch = (shown) =>
      /Waiting… \d+ s/.test(shown) && (stop ??= world.json(["stop", first.id]));
    const args = ["wait", first.id, "--status", "stopped", "--timeout", "40"];
    const ran = await onTerminal(`${world.install}/bin/pond`, args, { ...place, watch });
    assert.deepEqual(ran, { code: 0, shown: "stopped\n" });
    await stop;
  });
});
