/** Who may drive, and how the user and the owner take the computer back. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { connect as connectSocket } from "node:net";
import { BURST_IDLE_MS } from "../../helper/bursts.ts";
import { run } from "../../scripts/packaging/run.ts";
import { connect } from "../support/mcp_servers.ts";
import { Peer } from "../support/peer.ts";
import { ended, eventually, isAlive } from "../support/waiting.ts";
import { worldTest } from "../support/world.ts";
import { Driver, stageTest } from "./support/stage.ts";

const LONG_TEXT = "Ab".repeat(2000);

stageTest("the user stops and pauses an agent", {}, async (stage, t) => {
  const { owner, user, desktop } = stage;
  const [form, agent] = await Promise.all([stage.form("form"), stage.agent()]);
  const { window, Agree } = await agent.open("form");
  const regain = () => agent.asking("allow", "request_access", { apps: ["form"], reason: "Again" });
  const isDriving = () => Boolean(owner.agent(agent.id).driving);

  await t.step("a program's Esc stops nobody, and the agent's own reaches its app", async () => {
    await desktop.press("Escape");
    await agent.call("press_keys", { window, keys: "Escape" });
    await form.next("key", { name: "Escape" });
    await agent.call("click", { element: Agree });
  });

  await t.step("a key pauses it for 3 seconds, and then it goes on", async () => {
    // The app dawdles, so that the user's key comes before the text's end.
    await form.run(
      "name.connect('changed', lambda _: name.get_text() in 'xxx' and time.sleep(0.3))",
    );
    const typing = agent.call("type", { window, text: "x".repeat(40) });
    await form.next("key", { name: "x" });
    const pressed = Date.now();
    user.press("Shift_L");
    await typing;
    assert.equal(await form.text("Name"), "x".repeat(40));
    const times = form.events.filter(({ event }) => event === "key").map(({ at }) => at);
    assert.ok(times.at(-1) >= pressed + 3000);
  });

  await t.step("Esc stops it mid-text, never reaches the app, and leaves no key down", async () => {
    const typing = agent.refused("computer-stopped", "type", { window, text: LONG_TEXT });
    await form.next("key", { name: "b" });
    user.press("Escape");
    await typing;
    await owner.until(() => !isDriving());
    assert.ok((await form.text("Name")).length < LONG_TEXT.length);
    assert.equal(await form.count("key", "Escape"), 1);
    assert.ok(!user.isAnyKeyDown());
    await agent.refused("computer-stopped", "click", { element: Agree });
    await agent.refused("computer-stopped", "screenshot");
  });

  await t.step("between bursts Esc is the user's own, and Control-Esc stops it", async () => {
    await regain();
    user.press("Escape");
    await eventually(async () => await form.count("key", "Escape") === 2);
    await agent.call("list_windows");
    user.press("Control_L", "Escape");
    await owner.until(() =>
      owner.messages.filter(({ entry }) => entry?.text.startsWith("You stopped")).length === 2
    );
    await agent.refused("computer-stopped", "list_windows");
  });

  await t.step("the window's Stop does the same", async () => {
    await regain();
    await agent.call("snapshot", { window });
    await owner.until(isDriving);
    await owner.call("computer.stop", { id: agent.id });
    await owner.until(() => !isDriving());
    await agent.refused("computer-stopped", "snapshot", { window });
  });

  await t.step("turning it off ends the call and the helper, and the grants with it", async () => {
    await regain();
    await form.run("name.set_text('')");
    const typing = agent.refused("computer-lost", "type", { window, text: LONG_TEXT });
    await form.next("key", { name: "b" });
    await owner.call("settings.computerUse", { enabled: false });
    await Promise.all([typing, ended(stage.helperPid())]);
    await owner.until(() => !isDriving());
    await agent.refused("computer-off", "list_apps");
    await owner.call("settings.computerUse", { enabled: true });
    await agent.refused("computer-not-granted", "snapshot", { window });
  });
});

stageTest("five agents share two apps", {}, async (stage, t) => {
  const forms = await Promise.all([stage.form("left"), stage.form("right", { x: 600 })]);
  const agents = await Promise.all(Array.from({ length: 5 }, () => stage.agent()));
  const windows = [];
  for (const [index, agent] of agents.entries()) {
    windows.push((await agent.open(index % 2 ? "right" : "left")).window);
  }

  await t.step("their text is never interleaved, even over several calls", async () => {
    await Promise.all(agents.map(async (agent, index) => {
      for (const _ of [1, 2]) {
        await agent.call("type", { window: windows[index], text: `${index}`.repeat(8) });
      }
      await agent.call("release");
    }));
    const runs = async (form) => (await form.text("Name")).match(/(\d)\1*/g).sort();
    assert.deepEqual(await runs(forms[0]), ["0", "2", "4"].map((digit) => digit.repeat(16)));
    assert.deepEqual(await runs(forms[1]), ["1", "3"].map((digit) => digit.repeat(16)));
  });

  await t.step("a killed agent frees its lease, and the helper outlives it", async () => {
    const [holder, , waiter] = agents;
    const helper = stage.helperPid();
    holder.call("type", { window: windows[0], text: LONG_TEXT }).catch(() => {});
    await forms[0].next("key", { name: "b" });
    // A lease that is merely unused lasts longer than this call may.
    const options = { timeout: BURST_IDLE_MS - 1000 };
    const waiting = waiter.call("type", { window: windows[0], text: "end" }, options);
    await stage.owner.until(() => stage.owner.agent(waiter.id).driving);
    Deno.kill(stage.owner.agent(holder.id).pid, "SIGKILL");
    await waiting;
    assert.match(await forms[0].text("Name"), /\d(Ab)+A?end$/);
    await stage.owner.until(() => !stage.owner.agent(holder.id).driving);
    assert.ok(isAlive(helper));
  });
});

stageTest("whom the helper serves", { isOn: false, lingerMs: 1500 }, async (stage, t) => {
  const { world, owner } = stage;
  const agent = await stage.agent();
  const socket = `${world.pondHome}/computer.sock`;

  await t.step("it is off by default, and then no helper starts", async () => {
    await agent.refused("computer-off", "list_apps");
    assert.ok(!existsSync(socket));
    await owner.call("settings.computerUse", { enabled: true });
    assert.deepEqual(await agent.json("list_apps"), []);
  });

  await t.step(
    "a shell's `pond` is refused by the daemon, and other programs by the helper",
    async () => {
      const shell = new Driver(
        null,
        await connect(world, `${world.install}/bin/pond`, ["computer-mcp"]),
      );
      await shell.refused("agent-only", "list_apps");
      const stranger = new Peer(connectSocket(socket));
      await assert.rejects(stranger.call("list_apps"), { code: "computer-not-pond" });
      stranger.close();
    },
  );

  await t.step("what the helper tells the daemon has no row on ptyd.sock", async () => {
    const inside = await world.peerInside(owner, agent.id);
    for (const command of ["drive", "identify", "access"]) {
      await assert.rejects(inside.call(command, { agent: agent.id }), { code: "unknown-command" });
    }
    await assert.rejects(inside.call("computer.frame", { id: agent.id }), { code: "owner-only" });
  });

  await t.step("it quits after its last client, and starts again when needed", async () => {
    const first = stage.helperPid();
    await world.json(["stop", agent.id]);
    await ended(first);
    const next = await stage.agent();
    await next.call("list_apps");
    assert.notEqual(stage.helperPid(), first);

    // The daemon still believes that it is on.
    world.write(`${world.pondHome}/settings.sealed`, "edited");
    await next.refused("computer-off", "list_apps");
    await ended(stage.helperPid());
    await next.refused("computer-off", "list_apps");
  });
});

worldTest("the installed helper's folder does not follow the environment", async (world) => {
  const code = `import { userHome } from "${
    import.meta.resolve("../../lib/os/platform/user_database.ts")
  }";
    console.log(userHome());`;
  const homeWith = (env) => run(Deno.execPath(), ["eval", "--no-config", code], { env });
  const [usual, changed] = await Promise.all([homeWith({}), homeWith(world.env)]);
  assert.match(usual, /^\//);
  assert.equal(changed, usual);
});

worldTest("in another Pond folder, the state says so first, and it stays off", async (world) => {
  world.env.TEST_USER_FOLDER = `${world.folder}/default`;
  const owner = await world.owner();
  await owner.until(() => owner.state);
  assert.match(owner.state.computerProblem, /without POND_HOME and XDG_DATA_HOME/);
  await assert.rejects(owner.call("settings.computerUse", { enabled: true }), {
    code: "computer-other-folder",
  });
});
