/** An agent's status and conversation, from start to stop and back. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliIn, cliTest } from "../support/clis.ts";
import { never } from "../support/scripted_api.ts";
import { ended, eventually, isAlive } from "../support/waiting.ts";
import { worldTest } from "../support/world.ts";

const option = (label) => ({ label, description: label });
const script = {
  HANG: [never],
  TOUCH: [{ tool: "Bash", input: { command: "touch touched" } }],
  FAIL: [{ status: 400 }],
  ASK: [{
    tool: "AskUserQuestion",
    input: {
      questions: [{
        question: "Which?",
        header: "Pick",
        multiSelect: false,
        options: [option("A"), option("B")],
      }],
    },
  }],
};

async function throughEveryStatus(world, cli, t) {
  const owner = await world.owner();
  const { id, worktree, branch, pid } = await cli.start("--title", "Make a file", "TOUCH it");
  assert.equal(branch, "pond/make-a-file");
  assert.ok(worktree.startsWith(`${world.pondHome}/`) && isAlive(pid));
  const terminal = await owner.terminal(id);

  await t.step("a denied prompt", async () => {
    assert.equal((await owner.status(id, "needs-you")).reason, "It asks for permission.");
    await cli.shows(id, cli.asks);
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
    assert.ok(!existsSync(`${worktree}/touched`));
  });
  await t.step("an approved prompt", async () => {
    await world.json(["send", id, "TOUCH it again"]);
    await cli.approve(owner, id);
    await world.status(id.slice(0, 4), "idle");
    assert.equal(world.git(world.repo, "status", "--porcelain"), "");
    assert.equal(world.git(worktree, "status", "--porcelain"), "?? touched");
  });
  // Codex goes on working while its question is open.
  if (cli.id === "claude") {
    await t.step("a question", async () => {
      await world.json(["send", id, "ASK me"]);
      assert.match((await owner.status(id, "needs-you")).reason, /question|permission/);
      await cli.shows(id, /Which\?/);
      await owner.type(terminal, "\x1b");
      await owner.status(id, "idle");
    });
  }
  await t.step("an API error is never idle", async () => {
    const from = owner.messages.length;
    await world.json(["send", id, "FAIL now"]);
    assert.ok((await owner.status(id, "failed")).pid);
    const statuses = owner.messages.slice(from).flatMap(({ state }) =>
      state?.agents[0].status ?? []
    );
    assert.ok(!statuses.slice(statuses.indexOf("working")).includes("idle"), statuses.join());
  });
  await t.step("Esc during a turn", async () => {
    await world.json(["send", id, "HANG on"]);
    await owner.status(id, "working");
    await eventually(() => cli.api.prompts().at(-1).includes("HANG"));
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
  });
  await t.step("a killed process", async () => {
    Deno.kill(owner.agent(id).pid, "SIGKILL");
    const { pid, reason } = await owner.status(id, "failed");
    assert.equal(pid, null);
    assert.equal(reason, `${cli.name} ended with an error or was killed.`);
    assert.equal(world.files(`${world.pondHome}/sessions`).size, 0);
  });
}

cliTest("status follows it", { script }, throughEveryStatus);

worldTest(
  "Claude Code: status follows it when every hook is lost",
  { script },
  async (world, t) => {
    const cli = cliIn(world, "claude");
    cli.before(`for f in "$POND_HOME"/sessions/*/settings.json; do echo '{}' > "$f"; done`);
    await throughEveryStatus(world, cli, t);
  },
);

cliTest("the trust dialog needs you, and the prompt arrives once after it", {
  trusted: false,
}, async (world, cli) => {
  const owner = await world.owner();
  const { id } = await cli.start("the only prompt");
  assert.match((await world.status(id, "needs-you")).reason, /trust this folder/);
  assert.equal((await world.failure(["send", id, "yes"])).code, "write-dialog");
  assert.equal(cli.api.requests.length, 0);

  const terminal = await owner.terminal(id);
  await eventually(async () => {
    const chosen = () => world.screen(id).then((text) => cli.trusts.test(text));
    for (let look = 0; look < 10; look++) if (await chosen()) return true;
    await owner.type(terminal, "\x1b[B");
  });
  await owner.type(terminal, "\r");
  await world.status(id, "idle");
  assert.equal(cli.api.requests.length, 1);
  assert.deepEqual(cli.api.prompts(), ["the only prompt"]);
});

cliTest("a prompt that never arrived is a draft after a daemon crash", {
  trusted: false,
}, async (world, cli) => {
  const { id, pid } = await cli.start("do not lose me");
  await world.status(id, "needs-you");
  await world.killDaemon();
  await world.json(["list"]);
  await ended(pid);
  cli.trust(world);
  await world.json(["resume", id]);
  await world.status(id, "idle");
  await cli.showsDraft(id, "do not lose me");
  assert.equal(cli.api.requests.length, 0);
});

cliTest("a resume goes on with the conversation", async (world, cli, t) => {
  const owner = await world.owner();
  const { id, title } = await cli.start();
  const say = async (text) => {
    await world.json(["send", id, text]);
    await world.status(id, "idle");
  };
  const resume = async () => {
    assert.deepEqual((await world.json(["resume", id])).warnings, []);
    return world.status(id, "idle");
  };

  await t.step("of an agent that never had a prompt", async () => {
    assert.equal(title, "New agent");
    await world.status(id, "idle");
    assert.equal((await world.json(["stop", id])).status, "stopped");
    assert.ok((await resume()).pid);
  });
  await t.step("that /clear began, after a daemon crash", async () => {
    await say("before the clear");
    await owner.type(await owner.terminal(id), "\x1b[200~/clear\x1b[201~\r");
    await cli.shows(id, /^(?![^]*before the clear)/);
    await world.status(id, "idle");
    await say("after the clear");
    const saved = () =>
      [...world.files(`${world.home}/${cli.store}`)].find(([, text]) =>
        /after the clear[^]*Done\./.test(text)
      );
    const conversation = (await eventually(saved))[0].match(/([\w-]{36})\.jsonl$/)[1];
    await eventually(() => [...world.files(world.pondHome).values()].join().includes(conversation));

    const { pid } = owner.agent(id);
    await world.killDaemon();
    const [after] = await world.json(["list"]);
    assert.deepEqual([after.id, after.status, after.pid], [id, "stopped", null]);
    await ended(pid);
    assert.ok(!existsSync(`${world.pondHome}/sessions`));

    await resume();
    await say("once more");
    const prompts = cli.api.prompts().map((text) => text.trim());
    assert.deepEqual(prompts.slice(-2), ["after the clear", "once more"]);
    assert.doesNotMatch(JSON.stringify(cli.api.requests.at(-1)), /before the clear/);
  });
});

cliTest("a version that is too old is named as the cause", async (world, cli) => {
  cli.before(`[ "$1" = --version ] && echo 'it 0.1.99' && exit; echo 'unknown option'; exit 1`);
  const { id } = await cli.start("hello there");
  const { reason } = await world.status(id, "failed");
  assert.match(reason, RegExp(`^${cli.name} .*older than .* \`${cli.id} update\``));
  assert.match(await world.screen(id), /unknown option/);
});
