/** First prompts, and guarded writes against real drafts and dialogs. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delay } from "../../lib/base/async/deadline.ts";
import { kernel } from "../../lib/os/platform/kernel.ts";
import { cliIn, cliTest } from "../support/clis.ts";
import { worldTest } from "../support/world.ts";

const TOUCH = { tool: "Bash", input: { command: "touch touched" } };
const EMPTY = /(❯\s*\n─|› Ask Codex)(.*\n)+.*(for shortcuts|mode on)/;
const LONG = `--dangerously-skip-permissions --settings="a" 'b' $(touch x) \`touch y\` é 修复\n${
  "-x \\n $HOME ".repeat(1800)
}end`;

async function idleAgent(owner, cli, ...args) {
  const agent = await cli.start(...args);
  await cli.status(agent.id, "idle");
  const shows = (pattern) => cli.shows(agent.id, pattern);
  await shows(cli.ready);
  const terminal = await owner.terminal(agent.id);
  return { ...agent, shows, terminal, type: (keys) => owner.type(terminal, keys) };
}

cliTest(
  "text reaches it only as a prompt",
  { script: { TOUCH: [TOUCH] } },
  async (world, cli, t) => {
    const owner = await world.owner();
    const { id, worktree, terminal, type, shows } = await idleAgent(owner, cli, "--", LONG);
    const lastPrompt = () => cli.api.prompts().at(-1);
    const isClean = () => world.git(worktree, "status", "--porcelain") === "";
    const refuses = (text, code) => assert.rejects(cli.send(id, text), { code }, text);

    await t.step("a long first prompt of flags, quotes and $(x) arrives byte for byte", () => {
      assert.ok(LONG.length > 20_000);
      assert.deepEqual(cli.api.prompts(), [LONG]);
      assert.ok(isClean());
    });

    await t.step("a later one is never taken for a command", async () => {
      const texts = [
        "!touch ran",
        " /clear",
        "\n/exit",
        "#skill",
        "exit",
        "ends in \\",
        "see @READ",
        "two\r\nlines",
        "long\n".repeat(2000),
        "\ufe0f!touch ran",
      ];
      for (const [index, text] of texts.entries()) {
        await cli.say(id, text);
        assert.equal(cli.api.requests.length, index + 2, text);
        const words = text.replace(/[\r\ufe0f]/g, "").trim();
        assert.ok(lastPrompt().includes(words), text.slice(0, 20));
      }
      assert.match(lastPrompt(), /^Message: .?!touch ran/u);
      for (const text of ["\u200b", "a\x1b[201~\r!touch ran", "a\rb", "a\x9b201~", " "]) {
        await refuses(text, "bad-argument");
      }
      assert.ok(isClean());
    });

    await t.step("the owner's keys never land inside a guarded write", async () => {
      await owner.call("terminal.attach", { terminal });
      const sent = cli.send(id, "from Timbuktu");
      await owner.sees(terminal, /Timbuktu/);
      await Promise.all([type("mine"), sent]);
      await cli.status(id, "idle");
      assert.equal(lastPrompt(), "from Timbuktu");
      await cli.showsDraft(id, "mine");
    });

    await t.step("a draft stays as it is, and the caller is told", async () => {
      const { exit, code } = await world.failure(["send", id, "intrusion"]);
      assert.deepEqual([exit, code], [3, "write-draft"]);
      await cli.showsDraft(id, "mine");
      await type("\x15");
      await shows(EMPTY);
      for (const draft of ["half", "!", "  "]) {
        await type(draft);
        // At once, so that it may not be on the screen yet.
        await refuses("intrusion", "write-draft");
        assert.doesNotMatch(await cli.screen(id), /intrusion/);
        if (draft === "half") await cli.showsDraft(id, "half");
        for (const _ of draft) await type("\x7f");
        // Spaces look like an empty box, so a letter shows that they have gone.
        await type("x");
        await cli.showsDraft(id, "x");
        await type("\x7f");
        await shows(EMPTY);
      }
    });

    await t.step("neither a write nor the key that submits a draft answers a dialog", async () => {
      const reply = Promise.withResolvers();
      world.api.script.LATE = [() => reply.promise];
      await cli.send(id, "LATE one");
      // The two steps of a guarded write, with the dialog forced in between.
      await type("\x1b[200~queued words\x1b[201~");
      await cli.showsDraft(id, "queued words");
      reply.resolve(TOUCH);
      await cli.status(id, "needs-you");
      // Claude Code keeps its dialog back while there is a draft, and Codex only for a second.
      if (cli.id === "codex") await shows(cli.asks);
      await type(cli.submitKey);
      await shows(RegExp(`^(?![^]*❯\u00a0queued words)[^]*${cli.asks.source}`));
      for (const text of ["1", "yes"]) await refuses(text, "write-dialog");
      await shows(cli.asks);
      await type("\x1b");
      await cli.status(id, "idle");
      assert.ok(!existsSync(`${worktree}/touched`));
    });

    await t.step(
      "a first prompt is never taken for a command, nor a write for a choice",
      async () => {
        const menu = await idleAgent(owner, cli, "--", "/clear");
        assert.deepEqual(cli.api.prompts(), ["Message: /clear"]);
        await menu.type("\x1b[200~/model\x1b[201~\r");
        await menu.shows(/Select model/i);
        // A write waits some seconds for a menu to close, so the next agent starts meanwhile.
        const refusal = cli.send(menu.id, "2").catch(({ code }) => code);
        await idleAgent(owner, cli, "--", "exit");
        assert.match(cli.api.prompts().join(), /^(Message: )?exit$/);
        assert.equal(await refusal, "write-dialog");
      },
    );
  },
);

// One CLI is enough to show Pond's own waits. They take seconds, so two agents share them.
worldTest("a key with no echo delays a write, and is never sent with one", async (world) => {
  const cli = cliIn(world, "claude");
  const owner = await world.owner();
  const agents = [await idleAgent(owner, cli), await idleAgent(owner, cli)];
  const texts = ["Café 修复 👩‍👧 /x\n\tnext", "long\n".repeat(50)];
  await Promise.all(agents.map(async ({ id, type }, index) => {
    await type("\x7f");
    await cli.say(id, texts[index]);
  }));
  assert.equal(cli.api.requests.length, 2);

  async function sendWhileStalled({ id, pid, type }, key, meanwhile) {
    Deno.kill(pid, "SIGSTOP");
    try {
      await type(key);
      // Output that is no echo: it only sets the title.
      Deno.writeTextFileSync(kernel.terminalOf(pid), "\x1b]0;busy\x07");
      const failure = cli.send(id, "intrusion").catch(({ code }) => code);
      await meanwhile(failure);
      return failure;
    } finally {
      Deno.kill(pid, "SIGCONT");
    }
  }

  const [first, second] = agents;
  await second.type("h");
  await cli.showsDraft(second.id, "h");
  await second.type("\x15");
  await second.shows(EMPTY);
  const codes = await Promise.all([
    sendWhileStalled(first, "h", (failure) => failure),
    // Ctrl-Y brings the draft back. It wakes once the guard has stopped waiting for that key.
    sendWhileStalled(second, "\x19", () => delay(5000)),
  ]);
  assert.match(codes.join(), /^write-unechoed,write-(unconfirmed|draft)$/);
  await cli.showsDraft(first.id, "h");
  assert.equal(cli.api.requests.length, 2);
});
