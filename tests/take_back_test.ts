/** Taking something back takes all of it back. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { formGroup, pondsTest } from "./friends/ponds.ts";
import { startKeyring } from "./support/keyring.ts";
import { eventually } from "./support/waiting.ts";
import { granted, ownedAgent, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

pondsTest("a project that is removed and added again has none of its grants", {
  names: ["Owner", "Friend"],
  ...plain,
}, async (members, { relay }) => {
  const [me, friend] = members;
  const { world, world: { repo } } = me;
  await formGroup(members, relay);
  const call = (command, args) => me.owner.call(command, { repo, ...args });
  const grants = async () => {
    const { projects: [{ permissionMode, commands, origins }], friends } = await call(
      "state.watch",
    );
    return { permissionMode, commands, origins, sync: friends.sync, auto: friends.groups[0].auto };
  };
  const before = await grants();

  world.git(repo, "config", "filter.own.clean", "cat");
  world.write(`${repo}/.git/hooks/pre-commit`, "#!/bin/sh\n", 0o755);
  /** Both sheets must show these programs as new. */
  const startAndCommit = async () => {
    const { sheet, result: { id, worktree } } = await granted(me.owner, "agent.new", { repo });
    assert.match(sheet.title, /own programs/);
    world.write(`${worktree}/new.txt`, "new\n");
    const commit = await granted(me.owner, "ship.commit", { id, message: "Add" });
    assert.match(JSON.stringify(commit.sheet), /since you last ran them[^}]*pre-commit/);
    return id;
  };
  const id = await startAndCommit();
  await call("browser.grant", { id, origin: "https://shop.test", scope: "project" });
  await granted(me.owner, "agent.delete", { id });
  await call("settings.permissionMode", { mode: "accept-edits" });
  for (const kind of ["setup", "run"]) await call("settings.command", { kind, command: "true" });
  await me.grant("friends.sync", { repo, enabled: true });
  await me.grant("group.mode", { mode: "auto", members: [friend.id] });
  for (const [name, value] of Object.entries(await grants())) {
    assert.notDeepEqual(value, before[name], name);
  }

  const pending = assert.rejects(call("friends.sync", { enabled: true }), { code: "withdrawn" });
  await me.owner.nextSheet();
  await Promise.all([call("project.remove"), pending]);
  await call("project.add");
  assert.deepEqual(await grants(), before);
  await startAndCommit();
});

worldTest("a removal holds although the keyring was away, and the daemon restarted", {
  ...plain,
  linuxOnly: "it needs a keyring of its own",
}, async (world) => {
  const { repo } = world;
  const keyring = await startKeyring(world);
  let owner = await world.owner();
  const restart = async () => {
    await world.killDaemon();
    owner = await world.owner();
  };
  const other = world.makeRepo("code/other");
  for (const one of [repo, other]) {
    await owner.call("project.add", { repo: one });
    await owner.call("settings.permissionMode", { repo: one, mode: "accept-edits" });
  }
  await keyring.stop();
  await restart();
  await owner.call("project.remove", { repo });
  await owner.call("project.add", { repo });
  await keyring.start();
  await restart();
  const modeOf = (repo) => owner.state.projects.find((one) => one.repo === repo).permissionMode;
  await owner.until(() => modeOf(other) === "accept-edits" && modeOf(repo) === "manual");
});

worldTest("an agent is shown as loose until a restart makes Claude Code ask", async (world) => {
  const { repo } = world;
  const { owner, id, tree } = await ownedAgent(world);
  const setMode = (mode) => owner.call("settings.permissionMode", { repo, mode });
  const looserMode = async () => (await owner.call("state.watch")).agents[0].looserMode;
  const restart = async () => {
    await owner.call("agent.stop", { id });
    await owner.call("agent.resume", { id });
    await eventually(async () => (await owner.call("agent.list"))[0].status === "idle");
  };
  const write = async (name, status) => {
    world.api.script[name] = [{
      tool: "Write",
      input: { file_path: `${tree}/${name}`, content: "" },
    }];
    await owner.call("agent.send", { id, text: name });
    await world.status(id, status);
    return existsSync(`${tree}/${name}`);
  };

  await setMode("accept-edits");
  assert.equal(await looserMode(), null);
  await restart();
  assert.ok(await write("FIRST", "idle"));
  await setMode("manual");
  assert.equal(await looserMode(), "accept-edits");
  await restart();
  assert.equal(await looserMode(), null);
  assert.ok(!await write("SECOND", "needs-you"));
});
