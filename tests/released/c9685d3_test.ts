/**
 * What the release c9685d3 stored must open whole in every later Pond.
 *
 * c9685d3.tar.gz was made once, by driving that release's own build through two daemons and a relay
 * in /tmp/pond-released, and is never made again. It holds both Pond folders, their repositories,
 * the relay's store and `recorded.json`: what that release itself then showed, and the two keyring
 * entries. The poster stopped with a task unsent. The taker then posted a task and made a second
 * group, which both wait on the relay.
 */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { systemClock } from "../../lib/base/async/clock.ts";
import { UPGRADED } from "../../lib/core/settings/notice.ts";
import { claimDatabase } from "../../relay/files.ts";
import { DEFAULT_LIMITS } from "../../relay/limits.ts";
import { serve } from "../../relay/serve.ts";
import { SqliteDatabase } from "../../relay/store/sqlite.ts";
import { Store } from "../../relay/store/store.ts";
import { ROOT } from "../support/install.ts";
import { startKeyring } from "../support/keyring.ts";
import { eventually } from "../support/waiting.ts";
import { plain, snapshot } from "../support/work.ts";
import { quote, World } from "../support/world.ts";
import { openWindow } from "../ui/browser.ts";
import { OlderDaemon } from "./older_daemon.ts";

/** Git and the keyring entries name this folder, and the settings this port, so runs take turns. */
const FOLDER = "/tmp/pond-released";
const RELAY_PORT = 9685;

async function unpack(stack) {
  const turn = stack.use(Deno.openSync(`${FOLDER}.lock`, { create: true, write: true }));
  await turn.lock(true);
  const remove = () => Deno.remove(FOLDER, { recursive: true }).catch(() => {});
  await remove();
  Deno.mkdirSync(FOLDER, { mode: 0o700 });
  stack.defer(remove);
  execFileSync("tar", ["-xpzf", `${import.meta.dirname}/c9685d3.tar.gz`, "-C", FOLDER]);
  return JSON.parse(Deno.readTextFileSync(`${FOLDER}/recorded.json`));
}

/** Its clock starts when the data was made, so that nothing is past the relay's retention. */
async function openRelay(stack, madeAt) {
  const lag = Date.now() - Date.parse(madeAt);
  const clock = { ...systemClock, now: () => Date.now() - lag };
  const limits = DEFAULT_LIMITS;
  const { path, lock } = claimDatabase(`${FOLDER}/relay`);
  stack.use(lock);
  const store = await Store.open(new SqliteDatabase(path), limits, clock);
  stack.defer(() => store.database.close());
  const relay = await serve(store, {
    host: "127.0.0.1",
    port: RELAY_PORT,
    limits,
    clock,
    log() {},
  });
  stack.defer(() => relay.stop());
}

async function openPond(stack, name, { account, secret }) {
  const world = new World(plain);
  stack.defer(() => world.close());
  world.pondHome = world.env.POND_HOME = `${FOLDER}/${name}/pond`;
  world.repo = `${FOLDER}/${name}/app`;
  world.write("tools/gh", "#!/bin/sh\nexit 1\n", 0o755);
  // The poster's settings name this program.
  const note = `echo "$@" >>${quote(`${world.home}/arguments`)}`;
  world.write(`${FOLDER}/${name}/claude`, `#!/bin/sh\n${note}\n${plain.claude}\n`, 0o755);
  await startKeyring(world);
  const write = `import { AsyncEntry } from "@napi-rs/keyring";
    await new AsyncEntry("Pond", Deno.args[0], { linux: { store: "secret-service" } })
      .setPassword(Deno.args[1]);`;
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--node-modules-dir=manual", write, account, secret],
    cwd: ROOT,
    env: { DBUS_SESSION_BUS_ADDRESS: world.env.DBUS_SESSION_BUS_ADDRESS },
    stderr: "inherit",
  }).output();
  assert.ok(success);
  const owner = await world.owner();
  await owner.until(() => owner.state.friends.groups[0]?.projects[0].repo);
  return { world, owner };
}

/** As `recorded.json` has a worktree: without times, its large file and what setup makes. */
function workIn(world, tree) {
  const { files, git } = snapshot(world, tree);
  return {
    files: files.filter(([path]) => !/^(node_modules|large)/.test(path))
      .map(([path, mode, content]) => [path, mode, Array.isArray(content) ? content[0] : content]),
    git,
  };
}

function taskOf(owner, title, holds = () => true) {
  return eventually(
    async () =>
      (await owner.call("tasks.list")).find((task) => task.title === title && holds(task)),
    `the task "${title}" ${holds}`,
  );
}

const ignore = Deno.build.os !== "linux";
const name = "data written by c9685d3 opens whole" +
  (ignore ? " (Linux only: it needs keyrings of its own)" : "");

Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async (t) => {
  await using stack = new AsyncDisposableStack();
  const recorded = await unpack(stack);
  await openRelay(stack, recorded.madeAt);
  const { world, owner } = await openPond(stack, "poster", recorded.poster.keyring);
  const taker = await openPond(stack, "taker", recorded.taker.keyring);
  const [skilled, stopped, archived] = recorded.poster.state.agents;
  const lastStart = () =>
    Deno.readTextFileSync(`${world.home}/arguments`).trim().split("\n").at(-1);

  await t.step("projects, agents, preferences, the feed and every sealed setting", async () => {
    assert.partialDeepStrictEqual(owner.state, recorded.poster.state);
    assert.partialDeepStrictEqual(taker.owner.state, recorded.taker.state);
    assert.deepEqual([owner.state.notices, taker.owner.state.notices], [[], []]);
    assert.deepEqual((await world.json(["list"])).map(({ status }) => status), [
      "stopped",
      "stopped",
      "archived",
    ]);
    const feed = await owner.call("feed.list", { agent: stopped.id });
    assert.partialDeepStrictEqual(feed, recorded.poster.feed);
  });

  await t.step(
    "a stopped agent has its work and review, and resumes with no question",
    async () => {
      const { id, worktree } = stopped;
      assert.deepEqual(workIn(world, worktree), recorded.poster.trees.stopped);
      const { files, comments } = await owner.call("review.watch", { id });
      assert.deepEqual(files.filter(({ viewed }) => viewed).map(({ path }) => path), ["README.md"]);
      assert.partialDeepStrictEqual(comments, [{ path: "README.md", line: 1, text: "Why?" }]);
      // Its changed .envrc was accepted, so a sheet here would go unanswered.
      await world.json(["resume", id]);
      await owner.status(id, "idle");
      assert.match(lastStart(), /--permission-mode plan/);
      await owner.call("run.start", { id });
      const run = await owner.until(() =>
        owner.agent(id).terminals.find(({ kind }) => kind === "run")
      );
      await owner.sees(run.id, /serving/);
    },
  );

  await t.step("an archive is restored exactly, and setup makes what was left out", async () => {
    const { id, worktree } = archived;
    assert.ok(!existsSync(worktree));
    await world.json(["restore", id]);
    assert.deepEqual(workIn(world, worktree), recorded.poster.trees.archived);
    assert.equal(Deno.readTextFileSync(`${worktree}/large.txt`), "x".repeat(2_000_000));
    assert.deepEqual(readdirSync(`${world.pondHome}/archive`), []);
    await world.json(["resume", id]);
    await owner.status(id, "idle");
    assert.ok(existsSync(`${worktree}/node_modules/made`));
  });

  await t.step("a skill is still approved and active, and has its output", async () => {
    const { id, worktree } = skilled;
    assert.partialDeepStrictEqual(await world.json(["skill", "list"]), [{ name: "notes" }]);
    await owner.call("skill.copy", { id, name: "notes", path: "report.txt" });
    assert.equal(Deno.readTextFileSync(`${worktree}/report.txt`), "A rhyme\n");
    world.write(`.claude/projects/app/${recorded.poster.conversation}.jsonl`, "");
    await world.json(["resume", id]);
    await owner.status(id, "idle");
    assert.match(lastStart(), new RegExp(`--resume ${recorded.poster.conversation}`));
    assert.deepEqual(owner.agent(id).skill, { name: "notes", state: "sandboxed" });
  });

  await t.step("friends, groups, rules and tasks are as they were", async () => {
    for (
      const [peer, { friends, tasks }] of [[owner, recorded.poster], [taker.owner, recorded.taker]]
    ) {
      assert.partialDeepStrictEqual(peer.state.friends, friends);
      assert.deepEqual(peer.state.friends.problems, []);
      // That release showed the prompt's escapes in a title.
      const plainly = tasks.map((task) => ({ ...task, title: task.title.replaceAll("\\", "") }));
      assert.partialDeepStrictEqual(await peer.call("tasks.list"), plainly);
    }
    const { group, number } = await taskOf(owner, "#12 Upgrade @types/node");
    assert.equal(
      (await owner.call("task.read", { group, number })).body,
      "/docs names @types too.",
    );
  });

  await t.step("what waited in an outbox or on the relay arrives, and work goes on", async () => {
    await taskOf(owner, "Waiting");
    await owner.until(() =>
      owner.state.friends.groups.some(({ name, status }) => name === "Second" && status === "ready")
    );
    const unsent = await taskOf(taker.owner, "Unsent", ({ agent }) => agent);
    const { group } = unsent;
    assert.deepEqual(await taker.owner.call("task.read", { group, number: unsent.number }), {
      body: "Written while the relay was down.",
    });
    const { number } = await taskOf(taker.owner, "Under way");
    await taker.owner.call("task.finish", { group, number, summary: "After the upgrade" });
    await taskOf(owner, "Under way", ({ summary }) => summary === "After the upgrade");
  });

  await t.step("today's window works with a daemon that has only that release's wire", async () => {
    owner.close();
    await eventually(async () => !(await world.json(["daemon", "status"])).window);
    const older = new OlderDaemon();
    older.changeState = (state) => state.notices.push({ ...UPGRADED, text: "Older words." });
    const ui = await openWindow(world, { older });
    const { page } = ui;
    async function check(shown) {
      await page.locator(shown).first().waitFor();
      await ui.flush();
      assert.deepEqual([ui.errors, [...older.unfilled]], [[], []]);
      assert.deepEqual(await page.locator(".toast").allInnerTexts(), []);
      await page.locator(".bar", { hasText: "cuts off any turn" }).getByText("Restart").last()
        .waitFor();
    }

    for (const { title } of [skilled, stopped]) {
      await ui.show(title);
      await ui.sees(/\$/);
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        await check("[role=tab][aria-selected=true]");
      }
    }
    await ui.chord("I");
    await page.getByText("Finished", { exact: true }).first().click();
    await check("article.task");
    const views = [
      ["go to worktrees", ".worktree"],
      ["go to skills", ".skill"],
      ["go to activity", ".entry"],
      ["Go to Settings › Friends", "text=Your friends"],
      ["group settings second", "text=Members"],
    ];
    for (const [command, shown] of views) {
      await ui.command(command);
      await check(shown);
    }
    await ui.chord("Comma");
    await check("text=Terminal text size");
    await ui.chord("N");
    await check("dialog");
    await page.keyboard.press("Escape");

    // A page that cannot be drawn leaves the restart bar, and the way to other pages.
    const whole = older.changeState;
    older.changeState = (state) => whole(state) && state.agents.forEach((a) => a.warnings = null);
    await ui.button("Larger text").click();
    await page.locator("output", { hasText: `${owner.state.preferences.fontSize + 1}` }).waitFor();
    await ui.row(stopped.title).click();
    await page.getByText("Pond could not draw this page").waitFor();
    await ui.button("Restart Pond").waitFor();
    await ui.chord("L");
    await page.locator(".entry").first().waitFor();
    assert.ok(ui.errors.splice(0).length > 0);
    await ui.close();
  });
});
