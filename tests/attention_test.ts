import assert from "node:assert/strict";
import { eventually } from "./support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

const report = (state) => String.raw`printf '\033]7501;state=${state}\033\\'`;
const saying = (text) => `msg=${new TextEncoder().encode(text).toBase64()}`;

worldTest("what happens out of view", { claude: PLAIN_SHELL }, async (world, t) => {
  let owner = await world.owner();
  const { notifier } = world;
  const { id, worktree } = await world.json(["new", "--title", "work"]);
  const terminal = await owner.terminal(id);
  const self = await world.peerInside(owner, id);
  const become = async (state, status) => {
    await owner.type(terminal, `${report(state)}\r`);
    return owner.status(id, status);
  };
  const notified = (body) => eventually(() => notifier.shown.at(-1)?.body === body, body);

  await t.step("each question is told in the agent's words, which stay off the disk", async () => {
    await become(`blocked:kind=permission:${saying("approve Bash: make zebra")}`, "needs-you");
    await notified("Needs you. Approve Bash: make zebra");
    await become(
      `blocked:kind=permission:${saying(`approve Update: ${worktree}/a/b`)}`,
      "needs-you",
    );
    await notified("Needs you. Approve Update: a/b");
    await become(
      `blocked:kind=permission:${saying("approve Bash: make\nokapi\u202e")}`,
      "needs-you",
    );
    await notified("Needs you. Approve Bash: make okapi<U+202E>");
    const [entry] = await owner.call("feed.list", { agent: id });
    assert.match(entry.says, /okapi/);
    assert.ok(![...world.files(world.pondHome).values()].some((text) => /zebra|okapi/.test(text)));
  });

  await t.step("a setting keeps those words out of notifications", async () => {
    await owner.call("preferences.set", { quotes: false });
    await become(`blocked:kind=question:${saying("answer: Which key?")}`, "needs-you");
    await notified("Needs you. It has a question for you.");
    await become("working", "working");
    await eventually(() => notifier.showing.size === 0);
  });

  await t.step("what happens as the user looks away is told once the window says so", async () => {
    await owner.call("view.set", { inView: [id] });
    await become("error", "failed");
    await owner.until(() => owner.messages.some(({ event }) => event === "view.ask"));
    await owner.call("view.set", { inView: [] });
    await eventually(() => notifier.shown.at(-1).body.startsWith("Failed."));
    await become("working", "working");
  });

  await t.step("a progress post goes with its turn", async () => {
    await self.call("self.progress", { text: "half" });
    await become("blocked", "needs-you");
    await become("working", "working");
    assert.equal((await become("done", "idle")).progress, "half");
    assert.equal((await become("working", "working")).progress, null);
  });

  await t.step(
    "a finish with the window closed is told, and stays unseen until it is seen",
    async () => {
      await owner.call("view.set", { inView: [id] });
      await owner.type(terminal, `mkfifo go; echo re''ady; cat go; ${report("done")}\r`);
      await owner.sees(terminal, /ready/);
      const count = notifier.shown.length;
      owner.close();
      await eventually(async () => !(await world.json(["daemon", "status"])).window);
      await Deno.writeTextFile(`${worktree}/go`, "");
      await eventually(() => notifier.shown.length > count);
      assert.deepEqual(notifier.shown.at(-1), { key: id, title: "work", body: "Finished." });

      notifier.click(id);
      owner = await world.nextWindow();
      await owner.until(() => owner.messages.some(({ key }) => key === id));
      assert.deepEqual(owner.state.unseen, [id]);
      await owner.call("view.set", { inView: [id] });
      await owner.until(() => owner.state.unseen.length === 0);
      await eventually(() => notifier.showing.size === 0);
    },
  );

  await t.step("cost adds up, and an agent that hit a limit says when it resets", async () => {
    const resets_at = Math.floor(Date.now() / 1000) + 3600;
    const tell = (total_cost_usd, used_percentage) =>
      self.call("self.usage", {
        told: {
          cost: { total_cost_usd },
          context_window: { used_percentage: 41 },
          rate_limits: { five_hour: { used_percentage, resets_at } },
        },
      });
    await tell(1.5, 100);
    await tell(1.25, 97);
    for (const told of [7, "x", [], { cost: { total_cost_usd: -1 }, rate_limits: 3 }]) {
      await self.call("self.usage", { told });
    }
    await tell(1.5, 98);
    const { reason, costUsd, contextPercent } = await become(
      `error:${saying("You've hit your session limit · resets 3pm")}`,
      "failed",
    );
    assert.match(reason, /^It hit a usage limit, which resets at \d+:\d\d(\s[AP]M)?\./);
    assert.equal((await world.json(["list"]))[0].reason, reason);
    assert.deepEqual([costUsd, contextPercent], [1.5, 41]);
    assert.deepEqual(owner.state.limits, [{
      cli: "claude",
      name: "5-hour",
      percent: 100,
      resetsAt: resets_at * 1000,
    }]);
  });

  await t.step(
    "a report of the focus is not echoed by a terminal that did not ask for it",
    async () => {
      await owner.type(terminal, "echo wai''ting; cat\r");
      await owner.sees(terminal, /waiting/);
      await owner.type(terminal, "\x1b[I");
      await owner.type(terminal, "after\r");
      await owner.sees(terminal, /after/);
      assert.doesNotMatch(await world.screen(id), /\[I/);
    },
  );

  await t.step("the cost, and what was not seen, outlast the daemon", async () => {
    await owner.call("view.set", { inView: [] });
    await owner.type(terminal, "\x04");
    await become("working", "working");
    await become("done", "idle");
    await owner.until(() => owner.state.unseen.length === 1);
    await world.killDaemon();
    owner = await world.owner();
    await world.json(["resume", id]);
    assert.equal((await owner.status(id, "idle")).costUsd, 1.5);
    assert.deepEqual(owner.state.unseen, [id]);
  });
});

const script = {
  migrate: [{ tool: "Bash", input: { command: "npm run migrate" } }],
  report: [{ text: "I changed three files. All **tests** pass now.\n\n```\nok\n```" }],
};

worldTest("the real Claude Code, watched", { script }, async (world, t) => {
  const statusLine = { type: "command", command: `grep -c session_id | sed "s/^/it's mine /"` };
  world.write(".claude/settings.json", `\ufeff${JSON.stringify({ statusLine })}\r\n`);
  const owner = await world.owner();
  await owner.call("view.set", { dark: false });
  const { id } = await world.json(["new", "report"]);
  const terminal = await owner.terminal(id);
  const shows = (pattern) => eventually(async () => pattern.test(await world.screen(id)), pattern);
  const notified = (body) => eventually(() => world.notifier.shown.at(-1)?.body === body, body);
  await owner.status(id, "idle");

  await t.step("its last sentence is in the notification and in the feed", async () => {
    await notified("Finished. All tests pass now.");
    const entries = await owner.call("feed.list", { agent: id });
    assert.equal(entries.find(({ text }) => text === "Idle.").says, "All tests pass now.");
  });

  await t.step("its cost is known, and the user's status line still shows", async () => {
    await owner.until(() => owner.agent(id).costUsd > 0 && owner.agent(id).contextPercent !== null);
    await shows(/it's mine 1/);
  });

  await t.step("its colours follow the window's theme", async () => {
    await owner.sees(terminal, /48;2;(2\d\d);\1;\1/);
    await owner.call("view.set", { dark: true });
    await owner.sees(terminal, /48;2;(\d\d);\1;\1\D/);
  });

  await t.step("it goes on after Ctrl+Z, and a notification says what it asks", async () => {
    await owner.type(terminal, "\x1a");
    await owner.type(terminal, "migrate");
    await shows(/❯\smigrate/);
    await owner.type(terminal, "\r");
    await notified("Needs you. Approve Bash: npm run migrate");
  });
});
