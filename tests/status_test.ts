/** The status of the real Claude Code, in the cases that hooks alone get wrong. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { never } from "./support/scripted_api.ts";
import { eventually } from "./support/waiting.ts";
import { worldTest } from "./support/world.ts";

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

async function throughEveryStatus(world, t) {
  const owner = await world.owner();
  const { id, worktree } = await world.json(["new", "TOUCH it"]);
  const terminal = await owner.terminal(id);

  await t.step("a denied prompt", async () => {
    await owner.status(id, "needs-you");
    await eventually(async () => /proceed/.test(await world.screen(id)));
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
    assert.ok(!existsSync(`${worktree}/touched`));
  });
  await t.step("a question", async () => {
    await world.json(["send", id, "ASK me"]);
    assert.match((await owner.status(id, "needs-you")).reason, /question|permission/);
    await eventually(async () => /Which\?/.test(await world.screen(id)));
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
  });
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
    await eventually(() => world.api.prompts().at(-1).includes("HANG"));
    await owner.type(terminal, "\x1b");
    await owner.status(id, "idle");
  });
  await t.step("a killed process", async () => {
    Deno.kill(owner.agent(id).pid, "SIGKILL");
    const { pid, reason } = await owner.status(id, "failed");
    assert.equal(pid, null);
    assert.match(reason, /killed/);
    assert.equal(world.files(`${world.pondHome}/sessions`).size, 0);
  });
}

worldTest("status follows Claude Code", { script }, throughEveryStatus);

worldTest("status follows Claude Code when every hook is lost", { script }, async (world, t) => {
  const real = Deno.readTextFileSync(`${world.home}/tools/claude`).split("\n")[1];
  world.setClaude(
    `for f in "$POND_HOME"/sessions/*/settings.json; do echo '{}' > "$f"; done\n${real}`,
  );
  await throughEveryStatus(world, t);
});

worldTest(
  "the trust dialog needs you, and the prompt arrives once after it",
  { trusted: false },
  async (world) => {
    const owner = await world.owner();
    const { id } = await world.json(["new", "the only prompt"]);
    assert.match((await world.status(id, "needs-you")).reason, /trust this folder/);
    assert.equal((await world.failure(["send", id, "yes"])).code, "write-dialog");
    assert.equal(world.api.requests.length, 0);

    const terminal = await owner.terminal(id);
    await eventually(async () => {
      await owner.type(terminal, "\x1b[B");
      const chosen = () => world.screen(id).then((text) => /❯ Yes/.test(text));
      for (let look = 0; look < 10; look++) if (await chosen()) return true;
    });
    await owner.type(terminal, "\r");
    await world.status(id, "idle");
    assert.equal(world.api.requests.length, 1);
    assert.deepEqual(world.api.prompts(), ["the only prompt"]);
  },
);

worldTest(
  "a prompt that never arrived is a draft after a daemon crash",
  { trusted: false },
  async (world) => {
    const { id } = await world.json(["new", "do not lose me"]);
    await world.status(id, "needs-you");
    await world.killDaemon();
    const config = `${world.home}/.claude.json`;
    await world.json(["list"]);
    world.write(
      config,
      Deno.readTextFileSync(config).replace(/(hasTrustDialogAccepted": ?)false/g, "$1true"),
    );
    await world.json(["resume", id]);
    await world.status(id, "idle");
    await eventually(async () => /❯.do not lose me/.test(await world.screen(id)));
    assert.equal(world.api.requests.length, 0);
  },
);

worldTest("after /clear, resuming opens the new conversation", async (world) => {
  const owner = await world.owner();
  const { id } = await world.json(["new", "before the clear"]);
  await world.status(id, "idle");
  const terminal = await owner.terminal(id);
  await owner.type(terminal, "\x1b[200~/clear\x1b[201~\r");
  await eventually(async () => !/before the clear/.test(await world.screen(id)));
  await world.status(id, "idle");
  await world.json(["send", id, "after the clear"]);
  await world.status(id, "idle");
  const saved = () =>
    [...world.files(`${world.home}/.claude/projects`)].find(([, text]) =>
      text.includes("after the clear")
    );
  const conversation = (await eventually(saved))[0].match(/([\w-]+)\.jsonl$/)[1];
  await eventually(() => [...world.files(world.pondHome).values()].join().includes(conversation));

  assert.equal((await world.json(["stop", id])).status, "stopped");
  await world.json(["resume", id]);
  await world.status(id, "idle");
  await world.json(["send", id, "once more"]);
  await world.status(id, "idle");
  const sent = JSON.stringify(world.api.requests.at(-1));
  assert.ok(sent.includes("after the clear") && !sent.includes("before the clear"));
});

worldTest("an agent that never had a prompt can be stopped and resumed", async (world) => {
  const { id, title } = await world.json(["new"]);
  assert.equal(title, "New agent");
  await world.status(id, "idle");
  await world.json(["stop", id]);
  await world.json(["resume", id]);
  assert.ok((await world.status(id, "idle")).pid);
});

worldTest("a Claude Code that is too old is named as the cause", {
  claude:
    `[ "$1" = --version ] && echo '1.0.99 (Claude Code)' && exit; echo 'unknown option'; exit 1`,
}, async (world) => {
  const { id } = await world.json(["new", "hello there"]);
  assert.match((await world.status(id, "failed")).reason, /older than .* `claude update`/);
  assert.match(await world.screen(id), /unknown option/);
});
