/** First prompts, and `pond send` against real drafts and dialogs. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delay } from "../../lib/base/async/deadline.ts";
import { kernel } from "../../lib/os/platform/kernel.ts";
import { cliIn, cliTest } from "../support/clis.ts";
import { worldTest } from "../support/world.ts";

const TOUCH = { tool: "Bash", input: { command: "touch touched" } };

async function idleAgent(world, cli) {
  const owner = await world.owner();
  const agent = await cli.start();
  await world.status(agent.id, "idle");
  const shows = (pattern) => cli.shows(agent.id, pattern);
  await shows(cli.ready);
  return { ...agent, owner, shows, terminal: await owner.terminal(agent.id) };
}

cliTest("a draft and a dialog stay as they are, and the caller is told", {
  script: { TOUCH: [TOUCH] },
}, async (world, cli) => {
  const { id, worktree, owner, terminal, shows } = await idleAgent(world, cli);
  for (const draft of ["half", "!", "  "]) {
    await owner.type(terminal, draft);
    // At once, so that it may not be on the screen yet.
    const { exit, code } = await world.failure(["send", id, "intrusion"]);
    assert.deepEqual([exit, code], [3, "write-draft"], draft);
    assert.doesNotMatch(await world.screen(id), /intrusion/);
    if (draft === "half") await cli.showsDraft(id, "half");
    for (const _ of draft) await owner.type(terminal, "\x7f");
    await shows(/(❯\s*\n─|› Ask Codex)(.*\n)+.*(for shortcuts|mode on)/);
  }

  await world.json(["send", id, "TOUCH it"]);
  await world.status(id, "needs-you");
  for (const text of ["1", "yes"]) {
    assert.equal((await world.failure(["send", id, text])).code, "write-dialog");
  }
  await shows(cli.asks);
  assert.ok(!existsSync(`${worktree}/touched`));

  await owner.type(terminal, "\x1b");
  await world.status(id, "idle");
  await owner.type(terminal, "\x1b[200~/model\x1b[201~\r");
  await shows(/Select model/i);
  assert.equal((await world.failure(["send", id, "2"])).code, "write-dialog");
});

cliTest("text arrives as a plain prompt, never as a command", async (world, cli) => {
  const { id, worktree } = await idleAgent(world, cli);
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
  ];
  for (const [index, text] of texts.entries()) {
    await world.json(["send", id, "--", text]);
    await world.status(id, "idle");
    assert.equal(cli.api.requests.length, index + 1, text);
    assert.ok(
      cli.api.prompts().at(-1).includes(text.replaceAll("\r", "").trim()),
      text.slice(0, 20),
    );
  }
  await world.json(["send", id, "\ufe0f!touch ran"]);
  await world.status(id, "idle");
  assert.match(cli.api.prompts().at(-1), /^Message: .?!touch ran/u);
  assert.equal((await world.failure(["send", id, "\u200b"])).exit, 2);
  assert.ok(!existsSync(`${worktree}/ran`));
  for (const text of ["a\x1b[201~\r!touch ran", "a\rb", "a\x9b201~", " "]) {
    assert.equal((await world.failure(["send", id, text])).exit, 2);
  }
});

cliTest(
  "the key that submits a draft cannot answer a dialog that has just opened",
  async (world, cli) => {
    const reply = Promise.withResolvers();
    world.api.script.LATE = [() => reply.promise];
    const { id, worktree, owner, terminal, shows } = await idleAgent(world, cli);
    await world.json(["send", id, "LATE one"]);
    // The two steps of a guarded write, with the dialog forced in between.
    await owner.type(terminal, "\x1b[200~queued words\x1b[201~");
    await cli.showsDraft(id, "queued words");
    reply.resolve(TOUCH);
    await world.status(id, "needs-you");
    // Claude Code keeps its dialog back while there is a draft, and Codex only for a second.
    if (cli.id === "codex") await shows(cli.asks);
    await owner.type(terminal, cli.submitKey);
    await shows(RegExp(`^(?![^]*❯\u00a0queued words)[^]*${cli.asks.source}`));
    await owner.type(terminal, "\x1b");
    await world.status(id, "idle");
    assert.ok(!existsSync(`${worktree}/touched`));
  },
);

cliTest("the owner's keys never land inside a guarded write", async (world, cli) => {
  const { id, owner, terminal } = await idleAgent(world, cli);
  await owner.call("terminal.attach", { terminal });
  const sent = world.shell().call("agent.send", { id, text: "from outside" });
  await owner.sees(terminal, /outside/);
  await Promise.all([owner.type(terminal, "mine"), sent]);
  await world.status(id, "idle");
  assert.deepEqual(cli.api.prompts(), ["from outside"]);
  await cli.showsDraft(id, "mine");
});

// This and the next are about Pond's own wait for an echo, which one CLI is enough to show.
worldTest(
  "a key that a stalled CLI has not shown is never sent with a write",
  async (world) => {
    const cli = cliIn(world, "claude");
    const { id, owner, terminal, shows } = await idleAgent(world, cli);
    await world.json(["send", id, "earlier"]);
    const { pid } = await world.status(id, "idle");
    const sendWhileStalled = async (key, meanwhile) => {
      Deno.kill(pid, "SIGSTOP");
      try {
        await owner.type(terminal, key);
        // Output that is no echo: it only sets the title.
        Deno.writeTextFileSync(kernel.terminalOf(pid), "\x1b]0;busy\x07");
        const failure = world.failure(["send", id, "intrusion"]);
        await meanwhile(failure);
        return failure;
      } finally {
        Deno.kill(pid, "SIGCONT");
      }
    };

    assert.equal((await sendWhileStalled("h", (failure) => failure)).code, "write-unechoed");
    await shows(/❯.h\s*\n─/);
    await owner.type(terminal, "\x15");
    await shows(/❯\s*\n─/);

    // Ctrl-Y brings the draft back. It wakes once the guard has stopped waiting for that key.
    const { code } = await sendWhileStalled("\x19", () => delay(5500));
    assert.match(code, /^write-(unconfirmed|draft)$/);
    assert.deepEqual(cli.api.prompts(), ["earlier"]);
  },
);

worldTest("a key that has no echo only delays a write", async (world) => {
  const cli = cliIn(world, "claude");
  const { id, owner, terminal } = await idleAgent(world, cli);
  for (const text of ["Café 修复 👩‍👧 /x\n\tnext", "long\n".repeat(50)]) {
    await owner.type(terminal, "\x7f");
    await world.json(["send", id, text]);
    await world.status(id, "idle");
  }
  assert.equal(cli.api.requests.length, 2);
});

cliTest("a long prompt of dashes, quotes and $(x) arrives byte for byte", async (world, cli) => {
  const prompt = `--settings="a" 'b' $(touch x) \`touch y\` é 修复\n${
    "-x \\n $HOME ".repeat(1800)
  }end`;
  assert.ok(prompt.length > 20_000);
  const { id, worktree } = await cli.start("--", prompt);
  await world.status(id, "idle");
  assert.deepEqual(cli.api.prompts(), [prompt]);
  assert.equal(world.git(worktree, "status", "--porcelain"), "");
});

cliTest("a first prompt is never taken for a command or a flag", async (world, cli) => {
  for (
    const prompt of ["doctor", "/clear", "exit", "!touch ran", "--dangerously-skip-permissions"]
  ) {
    const { id } = await cli.start("--", prompt);
    await world.status(id, "idle");
    assert.ok(cli.api.prompts().at(-1).includes(prompt), prompt);
    await cli.shows(id, cli.ready);
    await world.json(["stop", id]);
  }
});
