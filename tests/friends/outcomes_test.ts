/** What is taken back ends at once, and what is said to have happened has happened. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { startRelay, UNLIMITED } from "../relay/support/relay.ts";
import { Scope } from "../relay/support/scope.ts";
import { Member, PROJECT, startGroup } from "./in_process.ts";

function groupTest(name, names, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using scope = new Scope();
    const relay = await startRelay(scope, { flags: UNLIMITED });
    await body(await startGroup(scope, relay, names), { scope, relay });
  });
}

const [TWO, THREE] = [["Admin", "Member"], ["Admin", "Member", "Third"]];
const is = (wanted) => ({ status }) => status === wanted;
const autoFor = (taker, { id }) => taker.call("group.mode", { member: id, mode: "auto" });

/** Makes a request and leaves its sheet open. `ended` resolves with the code of its refusal. */
async function leftOpen(member, request) {
  const { answer } = member;
  member.answer = () => {};
  const ended = request().then(() => "granted", ({ failure }) => failure.code);
  const open = await member.until(() => member.sheets.queue[0]);
  member.answer = (sheet) => sheet.id === open.id ? undefined : answer(sheet);
  return { ended };
}

groupTest(
  "nothing of a blocked member's reaches the owner or ends their tasks",
  THREE,
  async (all) => {
    const [admin, blocked, third] = all;
    await Promise.all([admin.post("Raced"), third.post("Another's"), blocked.post("Held")]);
    await blocked.post("Asked about");
    await admin.on("Held", "take");
    await blocked.on("Another's", "take");
    const asked = await leftOpen(admin, () => admin.on("Asked about", "take"));

    await admin.goOffline();
    await admin.call("friends.block", { friend: blocked.id });
    assert.equal(await asked.ended, "no-such-task");
    await admin.post("After");
    await blocked.on("Raced", "take");
    for (const title of ["Raced", "Another's"]) {
      await blocked.on(title, "finish", {
        summary: "His",
      });
    }
    await admin.goOnline();

    await blocked.task("After");
    for (const member of all) await member.task("Raced", is("open"));
    await third.task("Held", is("open"));
    for (const title of ["Raced", "After"]) {
      await assert.rejects(blocked.on(title, "take"), /does not let you/);
    }
    await admin.task("Another's", is("done"));
    assert.doesNotMatch(JSON.stringify([await admin.tasks(), admin.state.notes]), /His|Held|Asked/);
    assert.equal((await third.task("Another's", is("done"))).summary, "His");

    await admin.call("friends.unblock", { friend: blocked.id });
    await blocked.task("After", ({ barred }) => barred.length === 0);
    admin.answer = () => "everywhere";
    await admin.call("friends.block", { friend: blocked.id });
    await blocked.told(/^You were removed from Team/);
  },
);

groupTest("Auto, Sync and open sheets end with what they came from", TWO, async (
  [admin, member],
) => {
  const { repo } = member;
  const ends = async (owner, poster, takeBack) => {
    await autoFor(owner, poster);
    assert.equal(owner.group.auto.length, 1);
    await takeBack();
    assert.deepEqual([owner.group.auto, owner.group.modes], [[], []], `${takeBack}`);
  };
  await ends(member, admin, async () => {
    await member.call("friends.sync", { repo, enabled: true });
    await member.feature.hooks.projectRemoved(repo);
    assert.deepEqual(member.state.sync, []);
  });
  await ends(member, admin, async () => {
    await member.goOffline();
    await admin.call("group.unlink", { project: PROJECT });
    await admin.call("group.link", { repo: admin.repo });
    await admin.post("Linked again");
    await member.goOnline();
    await member.task("Linked again");
  });

  await admin.call("group.agents", { mayPost: true });
  const agent = { record: { id: "agent", title: "Agent", repo: admin.repo } };
  const offer = () => admin.call("self.task.post", { group: "Team", title: "x", body: "" }, agent);
  const card = await leftOpen(admin, offer);
  await admin.goOffline();
  await ends(admin, member, () => admin.call("group.unlink", { project: PROJECT }));
  assert.equal(await card.ended, "posts-not-allowed");
  await admin.withdraw("projects");
  await ends(admin, member, () => admin.call("group.remove", { member: member.id }));
  await admin.withdraw("remove");
  await ends(admin, member, () => admin.call("group.leave"));
  await admin.withdraw("leave");
  await admin.goOnline();
  await ends(admin, member, () => admin.call("friends.remove", { friend: member.id }));

  await member.post("After the removal");
  assert.equal((await admin.task("After the removal")).mode, "ask");
  assert.deepEqual([admin.agents, member.agents, admin.group.members.length], [[], [], 2]);
});

groupTest("with the relay down, each step waits and can be withdrawn", TWO, async (
  [poster, taker],
) => {
  for (const title of ["Chore", "Late"]) {
    assert.deepEqual(await poster.post(title), { sent: true });
    await taker.on(title, "take");
  }
  const { number } = await taker.task("Chore");
  await Promise.all([poster.goOffline(), taker.goOffline()]);

  assert.deepEqual(await taker.on("Chore", "finish", { summary: "First" }), { sent: false });
  for (const verb of ["finish", "giveBack"]) {
    await assert.rejects(taker.on("Chore", verb, { summary: "Second" }), /waiting to be sent/);
  }
  assert.equal((await taker.task("Chore")).waiting.text, `Finish task ${number}`);
  assert.partialDeepStrictEqual(await taker.withdraw("finish"), {
    certain: true,
    post: { summary: "First" },
  });
  assert.deepEqual(await taker.on("Chore", "giveBack"), { sent: false });
  await taker.withdraw("give-back");
  const [agent] = taker.agents;
  const finish = () => taker.call("self.task.finish", { summary: "The agent's" }, agent);
  assert.deepEqual(await finish(), { shared: true, sent: false });
  await taker.call("friends.reports", { enabled: false });
  assert.deepEqual(taker.waiting, []);
  await taker.on("Chore", "finish", { summary: "Better" });
  await taker.on("Late", "finish", { summary: "Too late" });

  for (const title of ["Kept", "Withdrawn"]) await poster.post(title);
  await poster.on("Late", "cancel");
  await assert.rejects(poster.on("Late", "cancel"), /waiting to be sent/);
  await poster.call("group.withdraw", { id: poster.group.waiting[1].id });
  await poster.restart();
  assert.deepEqual(poster.waiting, [
    "Post “Kept”",
    `Cancel task ${(await poster.task("Late")).number}`,
  ]);
  assert.ok(!taker.feed.some((text) => text.startsWith("Told the group")));

  await poster.goOnline();
  await poster.settled();
  await taker.goOnline();
  await taker.told(/^Admin cancelled task \d+ in Team, which you had taken/);
  await taker.told(/^Task \d+ in Team was not finished/);
  await poster.told(/^Member finished your task/);
  assert.deepEqual((await poster.tasks()).map(({ title, summary }) => [title, summary]), [
    ["Kept", null],
    ["Late", null],
    ["Chore", "Better"],
  ]);
  await taker.restart();
  await taker.call("friends.dismiss", { id: taker.state.notes[0].id });
  assert.equal(taker.state.notes.length, 1);

  const long = { project: PROJECT, title: "Long", body: "x".repeat(12_600) };
  await assert.rejects(poster.call("task.post", long), /longer than 12000/);
});

groupTest(
  "a withdrawal that may come too late says so",
  TWO,
  async ([poster, other], { relay }) => {
    relay.child.signal("SIGSTOP");
    const posts = [poster.post("Tried"), poster.post("Untried")];
    await poster.until(() => poster.waiting.length === 2);
    const certain = [];
    for (const _ of posts) certain.push((await poster.withdraw("task")).certain);
    relay.child.signal("SIGCONT");
    assert.deepEqual(certain, [false, true]);
    await Promise.allSettled(posts);
    await poster.post("Last");
    await other.task("Last");
    assert.ok(!(await other.tasks()).some(({ title }) => title === "Untried"));
  },
);

groupTest("a post outlasts a relay that loses everything", TWO, async (all, { scope }) => {
  const [admin, member] = all;
  await member.post("Before");
  await admin.task("Before");
  await Promise.all(all.map((each) => each.goOffline()));
  const { port } = await startRelay(scope, { flags: UNLIMITED });
  for (const { line } of all) line.port = port;

  await admin.goOnline();
  await admin.until(() => admin.group.status === "rollback");
  assert.deepEqual([await admin.post("After"), admin.waiting], [{ sent: false }, ["Post “After”"]]);
  await member.goOnline();
  await member.task("After");
});

groupTest("history stays when members go, and what they held opens again", THREE, async (all) => {
  const [admin, removed, leaver] = all;
  for (const title of ["Done", "Under way", "Open"]) await removed.post(title);
  await admin.post("Held");
  await leaver.on("Done", "take");
  await leaver.on("Done", "finish", { summary: "A summary" });
  await leaver.on("Under way", "take");
  await leaver.on("Held", "take");

  await admin.call("group.remove", { member: removed.id });
  await removed.told(/^You were removed from Team/);
  await leaver.told(/is no longer a member, so it is cancelled/);
  for (const member of [admin, leaver]) {
    assert.deepEqual((await member.tasks()).map(({ status, summary }) => summary ?? status), [
      "taken",
      "cancelled",
      "cancelled",
      "A summary",
    ]);
  }
  await leaver.call("group.leave");
  await admin.told(/so it is open again/);
  assert.partialDeepStrictEqual(await admin.task("Held"), { status: "open", taker: null });
});

groupTest("Not them is told, and a removed friend is not added later", ["Admin"], async (
  [admin],
  { scope, relay },
) => {
  const joiner = await Member.start(scope, relay, "Joiner");
  const { answer } = admin;
  admin.answer = () => null;
  await joiner.call("friends.open", await admin.call("friends.invite"));
  await joiner.told(/^Admin did not add you/);
  for (const each of [admin, joiner]) await each.until(() => each.state.friends.length === 0);

  admin.answer = answer;
  await joiner.call("friends.open", await admin.call("friends.invite"));
  await admin.until(() => admin.state.friends[0]?.stage === "friend");
  await admin.goOffline();
  assert.deepEqual(await admin.call("group.add", { member: joiner.id }), { sent: false });
  await admin.call("friends.remove", { friend: joiner.id });
  await admin.goOnline();
  await admin.settled();
  assert.equal(admin.group.members.length, 1);
});

groupTest("no report, summary or post carries a known secret", TWO, async ([poster, taker]) => {
  const token = "tok0123456789abcdefgh";
  const address = `https://${token}@git.test/acme/other`;
  execFileSync("git", ["remote", "add", "other", address], { cwd: taker.repo, env: taker.env });
  taker.env.STRIPE_SECRET_KEY = "sk_live_of_the_taker";
  await poster.post("Leak");
  await taker.on("Leak", "take");
  await taker.call("group.agents", { mayPost: true });
  const [agent] = taker.agents;
  for (
    const [text, why] of [
      [`other ${address} (fetch)`, /git configuration/],
      ["It is sk_live_of_the_taker.", /variable/],
      ["postgres://app:pw@db/app", /address with a password/],
    ]
  ) {
    assert.match(await taker.feature.hooks.progress(agent, text), why);
    assert.match(taker.feed.at(-1), why);
    await assert.rejects(taker.call("self.task.finish", { summary: text }, agent), why);
    await assert.rejects(taker.on("Leak", "finish", { summary: text }), why);
    await assert.rejects(
      taker.call("self.task.post", { group: "Team", title: "T", body: text }, agent),
      why,
    );
  }
  await taker.feature.hooks.progress(agent, "Harmless");
  assert.equal((await poster.task("Leak", ({ progress }) => progress)).progress, "Harmless");
});

groupTest("a summary that a block keeps from the group stays in the feed", TWO, async (all) => {
  const [poster, taker] = all;
  await poster.post("Held");
  await taker.on("Held", "take");
  await taker.goOffline();
  await taker.on("Held", "finish", { summary: "Typed with care" });
  await taker.call("friends.block", { friend: poster.id });
  assert.match(taker.feed.join("\n"), /not finished with your summary: Typed with care/);
});

groupTest("with the keyring locked, Friends says what holds", TWO, async ([poster, taker]) => {
  await autoFor(taker, poster);
  await taker.settled();
  taker.isLocked = true;
  await assert.rejects(
    taker.call("friends.block", { friend: poster.id }),
    /not blocked.*Only Auto/,
  );
  assert.deepEqual(taker.state.blocked, []);
  assert.deepEqual(taker.group.auto.flatMap(({ members }) => members), []);

  taker.isLocked = false;
  await taker.settings.reload();
  await taker.feature.hooks.settingsReloaded();
  await taker.stop();
  taker.isLocked = true;
  await taker.open();
  assert.deepEqual([taker.state.on, taker.state.needsKeyring], [false, true]);
  await assert.rejects(taker.call("friends.invite"), /keyring/);
  taker.isLocked = false;
  await taker.settings.reload();
  await taker.until(() => taker.group);
  assert.equal(taker.state.needsKeyring, false);

  // The state can be asked for before Friends has heard that it is off.
  const choices = JSON.parse(taker.settings.get("friends-choices"));
  await taker.store.set("friends-choices", JSON.stringify({ ...choices, on: false }));
  assert.deepEqual([taker.state.on, taker.state.groups], [false, []]);
});
