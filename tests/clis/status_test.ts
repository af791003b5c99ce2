/** An agent's status and conversation, from start to stop and back. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliTest } from "../support/clis.ts";
import { never } from "../support/scripted_api.ts";
import { ended, eventually, isAlive } from "../support/waiting.ts";

/** Unlike Down, it stops at the last choice. */
const PAGE_DOWN = "\x1b[6~";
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

/** From idle to killed. No other agent may be running. */
async function throughEveryStatus({ world, cli, owner }, { id, worktree }, t) {
  const terminal = await owner.terminal(id);

  await t.step("a denied prompt", async () => {
    await cli.send(id, "TOUCH it");
    assert.equal((await owner.status(id, "needs-you")).reason, "It asks for permission.");
    await cli.shows(id, cli.asks);
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
    assert.ok(!existsSync(`${worktree}/touched`));
  });
  await t.step("an approved prompt", async () => {
    await cli.send(id, "TOUCH it again");
    await cli.approve(owner, id);
    await world.status(id.slice(0, 4), "idle");
    assert.equal(world.git(world.repo, "status", "--porcelain"), "");
    assert.equal(world.git(worktree, "status", "--porcelain"), "?? touched");
  });
  // Codex goes on working while its question is open.
  if (cli.id === "claude") {
    await t.step("a question", async () => {
      await cli.send(id, "ASK me");
      assert.match((await owner.status(id, "needs-you")).reason, /question|permission/);
      await cli.shows(id, /Which\?/);
      await owner.type(terminal, "\x1b");
      await owner.status(id, "idle");
    });
  }
  await t.step("an API error is never idle", async () => {
    await owner.status(id, "idle");
    const from = owner.messages.length;
    await cli.send(id, "FAIL now");
    assert.ok((await owner.status(id, "failed")).pid);
    const statuses = owner.messages.slice(from).flatMap(({ state }) =>
      state?.agents.find((agent) => agent.id === id).status ?? []
    );
    assert.ok(!statuses.slice(statuses.indexOf("working")).includes("idle"), statuses.join());
  });
  await t.step("Esc during a turn", async () => {
    await cli.send(id, "HANG on");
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

cliTest("status and conversation follow it", { script, trusted: false }, async (world, cli, t) => {
  let owner = await world.owner();
  const stop = (id) => cli.call("agent.stop", { id });
  const resume = async (id) => {
    assert.deepEqual((await world.json(["resume", id])).warnings, []);
    return cli.status(id, "idle");
  };
  const unheard = await cli.start("do not lose me");
  await cli.status(unheard.id, "needs-you");
  const agent = await cli.start("--title", "Make a file", "--", "!touch the only prompt");
  const { id, pid } = agent;
  const terminal = await owner.terminal(id);
  assert.equal(agent.branch, "pond/make-a-file");
  assert.ok(agent.worktree.startsWith(`${world.pondHome}/`) && isAlive(pid));

  await t.step(
    "the trust dialog needs you, and the prompt arrives after it, once, as text",
    async () => {
      assert.match((await cli.status(id, "needs-you")).reason, /trust this folder/);
      await assert.rejects(cli.send(id, "yes"), { code: "write-dialog" });
      assert.equal(cli.api.requests.length, 0);
      await cli.shows(id, /\b(Yes|Trust)\b/);
      await owner.status(id, "needs-you");
      // A Return that comes too soon puts Claude Code's choice back to No.
      const key = (text) => cli.trusts.test(text) ? "\r" : PAGE_DOWN;
      await cli.press(owner, id, key, () => owner.agent(id).status !== "needs-you");
      await cli.status(id, "idle");
      assert.equal(cli.api.requests.length, 1);
      assert.deepEqual(cli.api.prompts(), ["Message: !touch the only prompt"]);
    },
  );

  await t.step("a daemon crash after /clear stops it, and leaves nothing behind", async () => {
    await cli.shows(id, /the only prompt[^]*Done\./);
    await owner.type(terminal, "\x1b[200~/clear\x1b[201~\r");
    await cli.shows(id, /^(?![^]*the only prompt)/);
    await cli.status(id, "idle");
    await cli.say(id, "after the clear");
    const saved = () =>
      [...world.files(`${world.home}/${cli.store}`)].find(([, text]) =>
        /after the clear[^]*Done\./.test(text)
      );
    const conversation = (await eventually(saved))[0].match(/([\w-]{36})\.jsonl$/)[1];
    await eventually(() => [...world.files(world.pondHome).values()].join().includes(conversation));

    await world.killDaemon();
    owner = await world.owner();
    const after = (await world.json(["list"])).map(({ id, status, pid }) => [id, status, pid]);
    assert.deepEqual(after, [[unheard.id, "stopped", null], [id, "stopped", null]]);
    await Promise.all([ended(pid), ended(unheard.pid)]);
    assert.ok(!existsSync(`${world.pondHome}/sessions`));
  });

  await t.step("a prompt that never arrived is then a draft", async () => {
    const asked = cli.api.requests.length;
    await world.json(["resume", unheard.id]);
    await cli.status(unheard.id, "idle");
    await cli.showsDraft(unheard.id, "do not lose me");
    assert.equal(cli.api.requests.length, asked);
    await stop(unheard.id);
  });

  await t.step("a resume goes on with the conversation that /clear began", async () => {
    await resume(id);
    await cli.say(id, "once more");
    const prompts = cli.api.prompts().map((text) => text.trim());
    assert.deepEqual(prompts.slice(-2), ["after the clear", "once more"]);
    assert.doesNotMatch(JSON.stringify(cli.api.requests.at(-1)), /the only prompt/);
  });

  await t.step("every status", (t) => throughEveryStatus({ world, cli, owner }, agent, t));

  const unprompted = await cli.start();
  const losesHooks = cli.id === "claude";
  await t.step("an agent that never had a prompt resumes", async () => {
    assert.equal(unprompted.title, "New agent");
    await cli.status(unprompted.id, "idle");
    assert.equal((await stop(unprompted.id)).status, "stopped");
    if (losesHooks) {
      cli.before(`for f in "$POND_HOME"/sessions/*/settings.json; do echo '{}' > "$f"; done`);
    }
    assert.ok((await resume(unprompted.id)).pid);
  });
  if (losesHooks) {
    await t.step(
      "every status, when every hook is lost",
      (t) => throughEveryStatus({ world, cli, owner }, unprompted, t),
    );
  }

  await t.step("a version that is too old is named as the cause", async () => {
    cli.before(`[ "$1" = --version ] && echo 'it 0.1.99' && exit; echo 'unknown option'; exit 1`);
    const { id } = await cli.start("hello there");
    const { reason } = await cli.status(id, "failed");
    assert.match(reason, RegExp(`^${cli.name} .*older than .* \`${cli.id} update\``));
    assert.match(await cli.screen(id), /unknown option/);
  });
});
