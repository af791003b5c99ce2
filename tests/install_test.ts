/** The built install: moved, upgraded and signalled. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { BUILD_ID } from "../lib/os/install/layout.ts";
import { eventually, isAlive } from "./support/waiting.ts";
import { plain } from "./support/work.ts";
import { INSTALL, ROOT, worldTest } from "./support/world.ts";

function installCopy(world, name) {
  const root = `${world.home}/${name}`;
  Deno.mkdirSync(dirname(root), { recursive: true });
  // By another process: a child forked here meanwhile would keep Deno open for writing (ETXTBSY).
  execFileSync("cp", ["-RL", INSTALL, root]);
  Deno.writeTextFileSync(`${root}/${BUILD_ID}`, crypto.randomUUID());
  return world.install = root;
}

worldTest(
  "a copied install runs an agent, through a link, with nothing of the checkout",
  async (world) => {
    const root = installCopy(world, "opt/my pond");
    for (const [path, text] of world.files(root)) {
      assert.ok(
        !text.includes(ROOT) || ROOT.length < 12 && path.endsWith("deno"),
        path,
      );
    }
    Deno.mkdirSync(`${world.home}/links/bin`, { recursive: true });
    Deno.symlinkSync(`${root}/bin/pond`, `${world.home}/links/bin/pond`);
    world.install = `${world.home}/links`;
    await world.status((await world.json(["new", "hello there"])).id, "idle");
    const settings = [...world.files(`${world.pondHome}/sessions`)]
      .filter(([path]) => path.endsWith(".json"));
    assert.notEqual(settings.length, 0);
    assert.ok(settings.every(([, text]) => text.includes(`${root}/bin/pond`)));
  },
);

worldTest(
  "an upgrade keeps agents running, and the window's restart resumes them",
  plain,
  async (world) => {
    const root = installCopy(world, "opt");
    const owner = await world.owner();
    const [agent, stopped] = [await world.json(["new"]), await world.json(["new"])];
    await world.json(["stop", stopped.id]);
    const before = await world.json(["daemon", "status"]);
    assert.equal(before.outdated, false);

    Deno.removeSync(root, { recursive: true });
    installCopy(world, "opt");
    await owner.until(() => owner.state.notices.some(({ action }) => action === "restart"));
    assert.equal((await world.json(["list"]))[0].pid, agent.pid);
    await world.status((await world.json(["new"])).id, "idle");

    await owner.call("daemon.restart");
    await owner.until(() => owner.isClosed);
    const resumed = await world.status(agent.id, "idle");
    assert.ok(resumed.pid !== agent.pid && isAlive(resumed.pid) && !isAlive(agent.pid));
    assert.equal((await world.json(["list"]))[1].status, "stopped");
    assert.equal((await world.json(["daemon", "status"])).outdated, false);
  },
);

worldTest("under Homebrew, agents outlast a version's folder", plain, async (world) => {
  const prefix = `${world.home}/brew`;
  function pour(version) {
    installCopy(world, `brew/Cellar/pond-linux/${version}/libexec`);
    for (const [link, to] of [["opt/pond-linux", ""], ["bin/pond", "/libexec/bin/pond"]]) {
      Deno.mkdirSync(dirname(`${prefix}/${link}`), { recursive: true });
      rmSync(`${prefix}/${link}`, { force: true });
      Deno.symlinkSync(`../Cellar/pond-linux/${version}${to}`, `${prefix}/${link}`);
    }
    world.install = prefix;
  }
  pour("1");
  const agent = await world.json(["new"]);
  await world.status(agent.id, "idle");
  const [settings] = [...world.files(`${world.pondHome}/sessions`)]
    .filter(([, text]) => text.includes("hook")).map(([, text]) => text);
  assert.ok(settings.includes("/brew/opt/pond-linux/libexec/bin/pond"), settings);

  pour("2");
  assert.equal((await world.json(["daemon", "status"])).outdated, true);
  Deno.removeSync(`${prefix}/Cellar/pond-linux/1`, { recursive: true });
  await world.status((await world.json(["new"])).id, "idle");
  assert.equal((await world.json(["list"]))[0].pid, agent.pid);
  assert.equal((await world.json(["daemon", "restart"])).outdated, false);
});

worldTest("a daemon whose install is removed still starts agents with their tools", {
  script: { LIST: [{ tool: "mcp__pond__list_terminals" }] },
}, async (world) => {
  world.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["mcp__pond"] } }));
  const old = installCopy(world, "old");
  await world.json(["list"]);
  installCopy(world, "new");
  Deno.removeSync(old, { recursive: true });
  const { id } = await world.json(["new", "LIST them"]);
  await world.status(id, "idle");
  assert.deepEqual(world.api.toolResults(), ["[]"]);

  assert.equal((await world.json(["daemon", "restart"])).outdated, false);
  await world.status(id, "idle");
  assert.ok(
    ![...Deno.readDirSync(world.env.TMPDIR)].some(({ name }) => name.startsWith("pond-install")),
  );
});

worldTest("SIGUSR1 opens no inspector in the daemon or in pond mcp", async (world) => {
  // Deno announces an inspector, or its failure to get the port, on standard error.
  async function speaksAfterSignal(program, args, isUp, enough) {
    const child = spawn(program, args, { env: world.env });
    let stderr = "";
    child.stderr.on("data", (text) => stderr += text);
    await isUp(child);
    // Deno arms the signal half a second after it starts, so it is sent for some time.
    const start = Date.now();
    await eventually(() =>
      stderr || Deno.kill(child.pid, "SIGUSR1") || Date.now() - start > enough
    );
    assert.ok(isAlive(child.pid));
    child.kill("SIGKILL");
    return stderr;
  }
  const firstLine = (child) => once(child.stdout, "data");
  const ping = (child) =>
    child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n') && firstLine(child);
  const control = world.write(
    "control.js",
    'setTimeout(() => console.log("up"), 1500); setInterval(() => {}, 1000)',
  );
  const [daemon, mcp, unguarded] = await Promise.all([
    speaksAfterSignal(`${INSTALL}/bin/pond-ptyd`, [], firstLine, 3000),
    speaksAfterSignal(`${INSTALL}/bin/pond`, ["mcp"], ping, 3000),
    speaksAfterSignal(Deno.execPath(), ["run", "--no-config", control], firstLine, 30_000),
  ]);
  assert.deepEqual([daemon, mcp], ["", ""]);
  assert.match(unguarded, /Debugger listening|inspector/i);
});
