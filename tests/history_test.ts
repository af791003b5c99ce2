/** Attachments, titles, replies and search, against the real Claude Code and its transcripts. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { PNG } from "pngjs";
import { eventually } from "./support/waiting.ts";
import { granted } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const PICTURE = PNG.sync.write({ width: 2, height: 2, data: new Uint8Array(16).fill(200) });
const LOG = Array.from(
  { length: 4000 },
  (_, n) => `entry-${n}. ${"the disk is slow ".repeat(2)}ok now`,
);
const ANSWER = "The **Café** is fixed.\n\n- one\n- two";

const script = {
  Mend: [{ tool: "Bash", input: { command: "echo tool-output" } }, { text: ANSWER }],
  second: [{ text: "The second answer." }],
  Break: [{ status: 400 }],
};

async function search(owner, text) {
  const hits = [];
  for (let from = 0; from !== null;) {
    const step = await owner.call("history.search", { text, from });
    hits.push(...step.hits);
    from = step.next;
  }
  return hits;
}

worldTest("what is attached reaches the model, and what is said can be found", {
  script,
}, async (world, t) => {
  world.api.title = "Slow disk repair";
  const owner = await world.owner();
  const picture = world.write("in/Screen Shot é.jpeg", PICTURE);
  const log = world.write("in/CLAUDE.md", LOG.join("\r\n"));
  const { id, worktree } = await world.json([
    "new",
    "--attach",
    picture,
    "--attach",
    log,
    "Mend it",
  ]);
  const blocks = (request) => request.messages.flatMap(({ content }) => content);
  const images = () => blocks(world.api.requests.at(-1)).filter(({ type }) => type === "image");
  const folder = `${worktree}/.pond-attachments`;

  await t.step("an image and a 200 KB log, with no question and no diff", async () => {
    assert.equal((await world.json(["wait", id])).status, "idle");
    assert.ok(LOG.join("\n").length > 200_000);
    const sent = JSON.stringify(world.api.requests[0]).match(/entry-\d+/g);
    assert.equal(new Set(sent).size, LOG.length);
    assert.equal(images().length, 1);
    assert.equal((await world.json(["diff", id])).diff, "");
    assert.equal(world.git(worktree, "status", "--porcelain"), "");
  });

  await t.step("the reply, at once after each turn, and the title", async () => {
    assert.equal((await world.pond(["read", id, "--reply"])).stdout, `${ANSWER}\n`);
    await owner.until(() => owner.agent(id).title === "Slow disk repair");
    await world.json([
      "send",
      id,
      "--queue",
      "--attach",
      picture,
      `A second\n${"look\n".repeat(30)}`,
    ]);
    await world.status(id, "idle");
    const reply = await world.json(["read", id, "--reply"]);
    assert.deepEqual(reply, { text: "The second answer.", isLatest: true });
    assert.equal(images().length, 2);
    await world.json(["send", id, "Break"]);
    await world.status(id, "failed");
    await eventually(async () => !(await world.json(["read", id, "--reply"])).isLatest);
  });

  await t.step("a file that cannot go gets a sentence, and nothing is sent or left", async () => {
    const before = [world.api.requests.length, world.files(folder).size];
    const bad = {
      "attachment-gone": `${world.home}/absent`,
      "attachment-folder": world.home,
      "attachment-empty": world.write("in/empty", ""),
      "attachment-kind": world.write("in/a.zip", Uint8Array.of(80, 75, 3, 4, 0)),
      "attachment-too-large": "/dev/zero",
    };
    for (const [code, path] of Object.entries(bad)) {
      const failure = await world.failure(["send", id, "--attach", picture, "--attach", path, "x"]);
      assert.equal(failure.code, code);
      assert.ok(failure.message.startsWith(path), failure.message);
    }
    assert.deepEqual([world.api.requests.length, world.files(folder).size], before);
    assert.equal(world.files(`${world.pondHome}/uploads`).size, 0);
  });

  await t.step("Find has all of it, and goes on past /clear", async () => {
    const find = async (text) =>
      (await owner.call("history.find", { id, text, caseSensitive: false })).excerpts
        .map(({ from, match }) => `${from} ${match}`);
    await owner.type(await owner.terminal(id), "\x1b[200~/clear\x1b[201~\r");
    await eventually(async () => !/Break/.test(await world.screen(id)));
    assert.deepEqual(await find("cafe"), ["agent Café"]);
    assert.deepEqual(await find("TOOL-output"), ["tool tool-output", "tool tool-output"]);
  });

  await t.step("an archived agent is searched and read, and nothing is copied", async () => {
    await world.json(["archive", id]);
    const [hit, ...rest] = await search(owner, "fixed cafe");
    assert.deepEqual([hit.agent, hit.excerpts[0].match, rest], [id, "fixed", []]);
    assert.deepEqual(await search(owner, "system-reminder"), []);
    const { said } = await owner.call("history.messages", { id });
    assert.deepEqual(
      said.map(({ from, text }) => `${from}: ${text.split("\n")[0]}`),
      [
        "user: Mend it",
        "agent: The **Café** is fixed.",
        "user: A second",
        "agent: The second answer.",
        "user: Break",
      ],
    );
    for (const [path, text] of world.files(world.pondHome)) {
      assert.doesNotMatch(text, /second answer/, path);
    }
  });

  await t.step("attachments come back with a restore, and go with a delete", async () => {
    await world.json(["restore", id]);
    assert.equal([...Deno.readDirSync(folder)].length, 4);
    await granted(owner, "agent.delete", { id });
    assert.ok(!existsSync(folder));
  });
});
