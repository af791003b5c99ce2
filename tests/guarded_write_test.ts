/** `pond send` against the real Claude Code's real drafts and dialogs. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delay } from "../lib/base/async/deadline.ts";
import { kernel } from "../lib/os/platform/kernel.ts";
import { eventually } from "./support/waiting.ts";
import { worldTest } from "./support/world.ts";

const TOUCH = { tool: "Bash", input: { command: "touch touched" } };

async function idleAgent(world) {
  const owner = await world.owner();
  const agent = await world.json(["new"]);
  await world.status(agent.id, "idle");
  const shows = (pattern) =>
    eventually(async () => pattern.test(await world.screen(agent.id)), `${pattern}`);
  await shows(/manual mode/);
  return { ...agent, owner, shows, terminal: await owner.terminal(agent.id) };
}

worldTest("a draft and a dialog stay as they are, and the caller is told", {
  script: { TOUCH: [TOUCH] },
}, async (world) => {
  const { id, worktree, owner, terminal, shows } = await idleAgent(world);
  for (const draft of ["half", "!", "  "]) {
    await owner.type(terminal, draft);
    // At once, so that it may not be on the screen yet.
    const { exit, code } = await world.failure(["send", id, "intrusion"]);
    assert.deepEqual([exit, code], [3, "write-draft"], draft);
    assert.doesNotMatch(await world.screen(id), /intrusion/);
    if (draft === "half") await shows(/❯.half\s*\n─/);
    for (const _ of draft) await owner.type(terminal, "\x7f");
    await shows(/❯\s*\n─.*\n.*for shortcuts/);
  }

  await world.json(["send", id, "TOUCH it"]);
  await world.status(id, "needs-you");
  for (const text of ["1", "yes"]) {
    assert.equal((await world.failure(["send", id, text])).code, "write-dialog");
  }
  await shows(/Do you want to proceed/);
  assert.ok(!existsSync(`${worktree}/touched`));

  await owner.type(terminal, "\x1b");
  await world.status(id, "idle");
  await owner.type(terminal, "\x1b[200~/model\x1b[201~\r");
  await shows(/Select model/);
  assert.equal((await world.failure(["send", id, "2"])).code, "write-dialog");
});

worldTest("text arrives as a plain prompt, never as a command", async (world) => {
  const { id, worktree } = await idleAgent(world);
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
    assert.equal(world.api.requests.length, index + 1, text);
    assert.ok(
      world.api.prompts().at(-1).includes(text.replaceAll("\r", "").trim()),
      text.slice(0, 20),
    );
  }
  await world.json(["send", id, "\ufe0f!touch ran"]);
  await world.status(id, "idle");
  assert.match(world.api.prompts().at(-1), /^Message: .?!touch ran/u);
  assert.equal((await world.failure(["send", id, "\u200b"])).exit, 2);
  assert.ok(!existsSync(`${worktree}/ran`));
  for (const text of ["a\x1b[201~\r!touch ran", "a\rb", "a\x9b201~", " "]) {
    assert.equal((await world.failure(["send", id, text])).exit, 2);
  }
});

worldTest("Return under a draft cannot answer a dialog that has just opened", async (world) => {
  const reply = Promise.withResolvers();
  world.api.script.LATE = [() => reply.promise];
  const { id, worktree, owner, terminal, shows } = await idleAgent(world);
  await world.json(["send", id, "LATE one"]);
  // The two steps of a guarded write, with the dialog forced in between.
  await owner.type(terminal, "\x1b[200~queued words\x1b[201~");
  await shows(/❯.queued words/);
  reply.resolve(TOUCH);
  await world.status(id, "needs-you");
  await owner.type(terminal, "\r");
  await shows(/^(?![^]*❯\u00a0queued words)[^]*Do you want to proceed/);
  assert.ok(!existsSync(`${worktree}/touched`));
});

worldTest("the owner's keys never land inside a guarded write", async (world) => {
  const { id, owner, terminal, shows } = await idleAgent(world);
  await owner.call("terminal.attach", { terminal });
  const sent = world.shell().call("agent.send", { id, text: "from outside" });
  await owner.sees(terminal, /outside/);
  await Promise.all([owner.type(terminal, "mine"), sent]);
  await world.status(id, "idle");
  assert.deepEqual(world.api.prompts(), ["from outside"]);
  await shows(/❯.mine/);
});

worldTest(
  "a key that a stalled Claude Code has not shown is never sent with a write",
  async (world) => {
    const { id, owner, terminal, shows } = await idleAgent(world);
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
    assert.deepEqual(world.api.prompts(), ["earlier"]);
  },
);

worldTest("a key that has no echo only delays a write", async (world) => {
  const { id, owner, terminal } = await idleAgent(world);
  for (const text of ["Café 修复 👩‍👧 /x\n\tnext", "long\n".repeat(50)]) {
    await owner.type(terminal, "\x7f");
    await world.json(["send", id, text]);
    await world.status(id, "idle");
  }
  assert.equal(world.api.requests.length, 2);
});
