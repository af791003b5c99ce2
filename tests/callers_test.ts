/** Who may do what, tried by real processes against every row of the command table. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { COMMANDS } from "./support/command_table.ts";
import { Terminal } from "../lib/core/terminal/terminal.ts";
import { kernel } from "../lib/os/platform/kernel.ts";
import { exampleArguments, EXPECTED } from "./support/command_examples.ts";
import { eventually, isAlive } from "./support/waiting.ts";
import { facts, plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

const LEAVE_TREE =
  `perl -MPOSIX -e 'my $parent = $$; fork and exit; setsid; select undef, undef, undef, 0.01 while getppid == $parent; exec @ARGV'`;

/** Two agents, a connection from inside each, and a sheet that waits for the owner. */
async function twoAgents(world) {
  const owner = await world.owner();
  const start = () => owner.call("agent.new", { repo: world.repo });
  const [intruder, victim] = [await start(), await start()];
  const inside = await world.peerInside(owner, intruder.id);
  const asVictim = await world.peerInside(owner, victim.id);
  const extra = await asVictim.call("self.terminal.open");
  asVictim.request("agent.new", { repo: world.repo }).catch(() => {});
  const sheet = await owner.nextSheet();
  const examples = exampleArguments(world, {
    agent: victim.id,
    terminal: extra.id,
    sheet: sheet.id,
  });
  return { owner, intruder, victim, inside, asVictim, examples };
}

Deno.test("every command has an expectation, written apart from the table", () => {
  assert.deepEqual(Object.keys(EXPECTED).sort(), Object.keys(COMMANDS).sort());
});

worldTest(
  "each command is refused to those who may not use it, and works for the owner",
  plain,
  async (world, t) => {
    const { owner, intruder, victim, inside, asVictim, examples } = await twoAgents(world);
    const terminal = await owner.terminal(intruder.id);
    const escaped = await world.peerFrom((command) =>
      owner.type(terminal, `${LEAVE_TREE} ${command}\r`)
    );
    const shell = world.shell();
    const stateNow = async () => JSON.stringify(await owner.call("state.watch"));
    await owner.status(victim.id, "idle");
    await owner.call("settings.reload");
    await owner.call("marks.refresh");
    const before = await stateNow();

    for (const name of Object.keys(COMMANDS)) {
      const expected = EXPECTED[name];
      await t.step(name, async () => {
        const assertRefused = async (peer, who) =>
          assert.equal((await peer.request(name, examples[name])).error?.kind, "refused", who);
        if (Deno.build.os === "linux" || !expected.shell) await assertRefused(escaped, "escaped");
        if (!expected.agent) await assertRefused(inside, "agent");
        if (!expected.shell) await assertRefused(shell, "shell");
        for (
          const peer of [expected.agent === "asks" && inside, expected.shell === "asks" && shell]
        ) {
          if (!peer) continue;
          const refusal = assertRefused(peer, "after a no");
          const { id } = await owner.until(() => owner.state.sheets[1]);
          await owner.call("sheet.answer", { id, grant: null });
          await refusal;
          await owner.until(() => owner.state.sheets.length === 1);
        }
      });
    }
    assert.equal(await stateNow(), before, "a refused request changed something");
    const feed = await owner.call("feed.list", { agent: intruder.id });
    assert.ok(feed.some(({ kind, text }) => kind === "refusal" && text.includes("type as you")));

    await t.step("what an agent may do reaches only itself", async () => {
      assert.deepEqual((await inside.call("agent.list")).map(({ id }) => id), [intruder.id]);
      assert.deepEqual(await inside.call("self.terminal.list"), []);
      assert.ok((await inside.call("feed.list")).every(({ agent }) => agent === intruder.id));
      assert.equal((await inside.call("agent.pr")).branch, intruder.branch);
      await inside.call("self.progress", { text: "mine", id: victim.id, agent: victim.id });
      await owner.until(() => owner.agent(intruder.id).progress === "mine");
      assert.equal(owner.agent(victim.id).progress, null);
    });

    await t.step("the control: the same requests pass for those who may make them", async () => {
      for (const [name, { passes = "works", grant, last }] of Object.entries(EXPECTED)) {
        if (last) continue;
        const peer = COMMANDS[name].access.owner ? owner : asVictim;
        if (name === "terminal.attach") {
          const { id } = await asVictim.call("self.terminal.open");
          Object.assign(
            examples,
            exampleArguments(world, {
              agent: victim.id,
              terminal: id,
              sheet: owner.state.sheets[0].id,
            }),
          );
        }
        const [{ error }] = await Promise.all([
          peer.request(name, examples[name]),
          grant && owner.answer(grant),
        ]);
        assert.equal(error?.code ?? "works", passes, `${name}: ${error?.message}`);
      }
      await owner.call("daemon.restart");
      await owner.until(() => owner.isClosed);
      await world.json(["list"]);
      await world.shell().call("daemon.stop");
    });
  },
);

worldTest("a socket stops being an agent's when its process leaves the tree", {
  ...plain,
  linuxOnly: "macOS has no subreaper",
}, async (world) => {
  const owner = await world.owner();
  const { id } = await world.json(["new"]);
  const terminal = await owner.terminal(id);
  const peer = await world.peerFrom((command) =>
    owner.type(terminal, `sh -c ${quote(`${command} & echo parent=$$ child=$!.; wait`)} &\r`)
  );
  await peer.call("self.progress", { text: "inside" });
  const [, parent, child] = (await owner.sees(terminal, /parent=(\d+) child=(\d+)\./)).map(Number);
  Deno.kill(parent, "SIGKILL");
  await eventually(() => kernel.process(child).parent !== parent);
  await assert.rejects(peer.call("self.progress", { text: "outside" }), { code: "unknown-caller" });
  await assert.rejects(peer.call("agent.list"), { code: "unknown-caller" });
});

worldTest("an agent's variables and files make no shell an agent", plain, async (world) => {
  const { id, pid } = await world.json(["new"]);
  await world.status(id, "idle");
  // The stand-in says that it is idle before it becomes the shell.
  await eventually(async () => (await world.screen(id)).includes("$"));
  const env = Object.fromEntries(
    kernel.environmentOf(pid).map((entry) => entry.split(/=(.*)/s, 2)),
  );
  assert.equal(env.POND_AGENT_ID, id);
  const peer = await world.peerFrom((command) =>
    void spawn("/bin/sh", ["-c", command], { env, detached: true, stdio: "ignore" })
  );
  await assert.rejects(peer.call("self.progress", { text: "forged" }), { code: "agent-only" });
});

worldTest("a shell asks once for agents that it did not start", plain, async (world) => {
  const owner = await world.owner();
  const theirs = await owner.call("agent.new", { repo: world.repo, title: "Not \u200byours" });
  const mine = await world.json(["new"]);
  await world.screen(mine.id);
  assert.equal((await world.json(["resume", theirs.id])).pid, theirs.pid);

  const denied = world.failure(["stop", theirs.id]);
  const sheet = await owner.answer(null);
  assert.deepEqual([sheet.agent, sheet.openedByOwner], [theirs.id, false]);
  const shown = facts(sheet);
  assert.match(sheet.body, /can then read .*, stop .*, send .* archive /);
  assert.match(
    shown["The program, then what started it"],
    RegExp(`\\n/.*deno \\(pid ${Deno.pid}\\)`),
  );
  assert.deepEqual([(await denied).code, isAlive(theirs.pid)], ["denied", true]);

  await Promise.all([world.screen(theirs.id), owner.answer("allow")]);
  assert.equal((await world.json(["stop", theirs.id])).status, "stopped");
  const elsewhere = world.failure(["read", mine.id], { elsewhere: true });
  await owner.answer("no such grant");
  assert.equal((await elsewhere).exit, 3);
  const kinds = (await owner.call("feed.list", { agent: theirs.id })).map(({ kind }) => kind);
  for (const kind of ["request", "grant", "refusal", "status"]) {
    assert.ok(kinds.includes(kind), kind);
  }
});

worldTest(
  "a shell's sheet names its terminal, and goes when the agent is deleted",
  plain,
  async (world) => {
    const owner = await world.owner();
    const { id } = await owner.call("agent.new", { repo: world.repo });
    const terminal = new Terminal({
      file: "/bin/sh",
      args: ["-c", `tty; ${quote(`${world.install}/bin/pond`)} read ${id}`],
      cwd: world.repo,
      env: world.env,
      size: { cols: 200, rows: 10 },
      dark: () => true,
    });
    world.onClose(() => terminal.dispose());
    const { Terminal: device } = facts(await owner.nextSheet());
    assert.equal(device, terminal.text().split("\n")[0]);

    const deleted = owner.call("agent.delete", { id });
    const sheet = await owner.until(() => owner.state.sheets[1]);
    await Promise.all([deleted, owner.call("sheet.answer", { id: sheet.id, grant: "delete" })]);
    assert.equal((await terminal.exited).code, 3);
    assert.match(terminal.text(), /withdrawn/);
  },
);

worldTest("with no window to open, a shell is refused at once", plain, async (world) => {
  const { id } = await world.json(["new"]);
  assert.equal((await world.failure(["read", id], { elsewhere: true })).code, "cannot-ask");
});

worldTest("a sheet opens a closed window, and goes when its asker does", plain, async (world) => {
  await world.startOwnedDaemon();
  const { id } = await world.json(["new"], { elsewhere: true });
  const shell = world.shell();
  shell.request("agent.read", { id }).catch(() => {});
  const owner = await world.nextWindow();
  await owner.nextSheet();
  shell.close();
  await owner.until(() => owner.state.sheets.length === 0);
});

worldTest(
  "an agent starts another only by the owner's grant, and cannot bury them in sheets",
  plain,
  async (world) => {
    const owner = await world.owner();
    const inside = await world.peerInside(owner, (await world.json(["new"])).id);
    const ask = () => inside.request("agent.new", { repo: world.repo, prompt: "a second task" });
    const asked = [ask(), ask(), ask()];
    await owner.until(() => owner.state.sheets.length === 3);
    assert.equal((await ask()).error.code, "too-many-sheets");

    const sheet = await owner.answer("start");
    assert.ok(sheet.facts.some(({ text }) => text === "a second task"));
    const { result } = await asked[0];
    await assert.rejects(inside.call("agent.read", { id: result.id }), { code: "other-agent" });
    await owner.answer(null);
    await owner.answer(null);
    assert.equal((await world.json(["list"])).length, 2);
  },
);

worldTest("the owner's spare shell can do no more than its agent", plain, async (world) => {
  const owner = await world.owner();
  const [{ id }] = [await world.json(["new"]), await world.json(["new"])];
  const shell = await owner.call("shell.open", { id });
  const peer = await world.peerFrom((command) => owner.type(shell.id, `${command} &\r`));
  assert.equal((await peer.call("agent.list")).length, 1);
  await assert.rejects(peer.call("self.terminal.read", { terminal: shell.id }), {
    code: "other-terminal",
  });
  await world.json(["stop", id]);
  await assert.rejects(peer.call("agent.list"), { code: "unknown-caller" });
});
