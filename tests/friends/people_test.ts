import assert from "node:assert/strict";
import { kernel } from "../../lib/os/platform/kernel.ts";
import { ended, eventually } from "../support/waiting.ts";
import { facts, granted, plain } from "../support/work.ts";
import { befriend, formGroup, pondsTest, PROJECT, turnOn } from "./ponds.ts";

const two = { names: ["Poster", "Taker"], ...plain };

async function servicesOf({ world }) {
  const { pid: daemon } = await world.json(["daemon", "status"]);
  const isService = (pid) =>
    Deno.readTextFile(`/proc/${pid}/cmdline`).then(
      (text) => text.includes("\0service\0friends"),
      () => false,
    );
  const children = kernel.pids().filter((pid) => kernel.process(pid)?.parent === daemon);
  const found = await Promise.all(children.map(isService));
  return children.filter((_, index) => found[index]);
}

pondsTest(
  "while Friends is off there is no service, and one that dies comes back",
  two,
  async ([one], { relay }) => {
    await one.open();
    assert.partialDeepStrictEqual(await one.world.json(["friends"]), { on: false, friends: [] });
    assert.deepEqual([await one.world.json(["tasks"]), await servicesOf(one)], [[], []]);
    await assert.rejects(
      one.owner.call("friends.turnOn", { name: "Poster", relay: "http://relay.test" }),
      /https/i,
    );
    await eventually(async () => (await servicesOf(one)).length === 0);

    await turnOn([one], relay);
    const { id } = one;
    const [first] = await servicesOf(one);
    Deno.kill(first, "SIGKILL");
    await one.until(() => one.friends.connection.state === "offline");
    await one.until(() => one.friends.connection.state === "online");
    const [second] = await servicesOf(one);
    await one.owner.call("friends.turnOff");
    await ended(second);
    await assert.rejects(one.owner.call("friends.invite"), { code: "friends-off" });
    await one.owner.call("friends.turnOn", { name: "Renamed", relay: relay.url });
    assert.deepEqual((await one.world.json(["friends"])).me, { id, name: "Renamed" });

    const [third] = await servicesOf(one);
    await one.keyring.stop();
    await one.owner.call("friends.turnOff");
    await ended(third);
  },
);

pondsTest(
  "both sides confirm one safety code, and Not them, Remove and Block hold",
  two,
  async (members, { relay }) => {
    const [inviter, joiner] = members;
    await turnOn(members, relay);
    const invite = async () => (await inviter.owner.call("friends.invite")).link;
    const opened = joiner.world.json(["open", "-"], { input: `\ufeff ${await invite()}\r\n` });
    const [theirs, ours] = await Promise.all([
      joiner.owner.answer("yes"),
      inviter.owner.answer(null),
      opened,
    ]);
    assert.deepEqual([theirs.title, ours.title, ours.grants[0].label, ours.denyLabel], [
      "Add Poster as a friend?",
      "Taker wants to join with your invite",
      "Add",
      "Not them",
    ]);
    assert.match(facts(ours)["Safety code"], /^(\d{5}\s){11}\d{5}$/);
    assert.equal(facts(theirs)["Safety code"], facts(ours)["Safety code"]);
    await inviter.until(() => inviter.friends.friends.length === 0);

    await befriend(inviter, joiner);
    assert.match((await inviter.world.pond(["friends"])).stdout, /^Taker +friend$/m);
    await granted(inviter.owner, "friends.remove", { friend: joiner.id });
    await inviter.until(() => inviter.friends.friends.length === 0);
    await granted(joiner.owner, "friends.block", { friend: inviter.id });
    await assert.rejects(joiner.owner.call("friends.open", { link: await invite() }), /block/i);
  },
);

pondsTest(
  "only the admin changes a group, and whoever leaves loses its tasks",
  two,
  async (members, { relay }) => {
    const [admin, member] = members;
    await formGroup(members, relay);
    await assert.rejects(admin.owner.call("group.create", { name: "a/b" }), /no slash/);
    await assert.rejects(member.call("group.unlink", { project: PROJECT }), { code: "not-admin" });
    assert.deepEqual(member.group.projects, [{
      key: PROJECT,
      name: "app",
      repo: member.world.repo,
    }]);

    const number = await admin.post("Later");
    await admin.grant("group.unlink", { project: PROJECT });
    await member.until(() => member.group.projects.length === 0);
    await assert.rejects(member.call("task.take", { number }), { code: "not-linked" });
    await admin.grant("group.link", { repo: admin.world.repo });
    await member.until(() => member.group.projects.length === 1);
    const theirs = await member.post("Theirs");
    await admin.task("Theirs");
    const titles = async () => (await admin.owner.call("tasks.list")).map(({ title }) => title);
    await admin.grant("friends.block", { friend: member.id });
    assert.deepEqual(await titles(), ["Later"]);
    await assert.rejects(admin.call("task.take", { number: theirs }), { code: "no-such-task" });
    await admin.call("friends.unblock", { friend: member.id });

    await member.grant("group.leave");
    await admin.task("Theirs", ({ status }) => status === "cancelled");
    await admin.until(() => admin.group.members.length === 1);
    await member.until(() => !member.group);
    assert.deepEqual(await member.world.json(["tasks"]), []);
  },
);
