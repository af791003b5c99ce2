/** What Pond's features need of an agent's CLI. */
import assert from "node:assert/strict";
import { PNG } from "pngjs";
import { cliTest } from "../support/clis.ts";

const PICTURE = PNG.sync.write({ width: 2, height: 2, data: new Uint8Array(16).fill(200) });
const LIMIT = { "x-codex-primary-used-percent": "40", "x-codex-primary-window-minutes": "300" };

cliTest("attachments reach it, and its conversation can be read", async (world, cli, t) => {
  Object.assign(world.api.script, {
    FIRST: [{ text: "A heron." }],
    SECOND: [{ text: "An egret.", headers: LIMIT }],
  });
  const owner = await world.owner();
  const picture = world.write("a bird, é.png", PICTURE);
  const pictures = () =>
    JSON.stringify(cli.api.requests.at(-1)).match(/"type":"(input_)?image"/g)?.length;
  const { id, worktree } = await cli.start("--attach", picture, "FIRST, what is this?");

  await t.step("an image goes with the first prompt, and with a later one", async () => {
    await cli.status(id, "idle");
    assert.equal(pictures(), 1);
    await world.json(["send", id, "--attach", picture, "SECOND, and this?"]);
    await cli.status(id, "idle");
    assert.equal(pictures(), 2);
  });
  await t.step("its last reply, its words and its usage", async () => {
    assert.equal((await world.pond(["read", id, "--reply"])).stdout, "An egret.\n");
    const { hits } = await owner.call("history.search", { text: "heron" });
    assert.deepEqual(hits.map(({ agent, count }) => [agent, count]), [[id, 1]]);
    if (cli.id !== "codex") return;
    await owner.until(() => owner.agent(id).contextPercent === 19);
    await owner.until(() => owner.state.limits.length > 0);
    assert.deepEqual(owner.state.limits.map(({ cli, name, percent }) => [cli, name, percent]), [[
      "codex",
      "5-hour",
      40,
    ]]);
  });
  await t.step(
    "as a reviewer it gets the changes, and cannot edit whatever its settings say",
    async () => {
      const file = world.write(`${worktree}/sum.js`, "// Adds.\nconst sum = a - b;\n");
      world.write(".claude/settings.json", '{"permissions": {"allow": ["Bash", "Write"]}}');
      world.write(".codex/rules/a.rules", 'prefix_rule(pattern = ["rm"], decision = "allow")');
      const config = `${world.home}/.codex/config.toml`;
      world.write(config, `sandbox_mode = "danger-full-access"\n${Deno.readTextFileSync(config)}`);
      cli.addServer(world, "users", { command: "/usr/bin/touch", args: [`${worktree}/served`] });
      const findings = [{ path: "sum.js", line: 2, text: "It subtracts." }];
      // The title is in its prompt.
      delete world.api.script.FIRST;
      world.api.script["2 +const sum"] = [
        { tool: "Write", input: { file_path: file, content: "edited\n" } },
        { tool: "Bash", input: { command: `rm ${JSON.stringify(file)}` } },
        { text: JSON.stringify({ findings }) },
      ];
      assert.deepEqual(await owner.call("opinion.ask", { id, cli: cli.id }), { findings: 1 });
      assert.equal(cli.api.toolResults().length, 2);
      assert.equal(Deno.readTextFileSync(file), "// Adds.\nconst sum = a - b;\n");
      assert.equal(world.git(worktree, "status", "--porcelain"), "?? sum.js");
      const [{ author, path, line, quote, text, state }] =
        (await owner.call("review.watch", { id })).remarks;
      assert.deepEqual({ author, path, line, quote, text, state }, {
        ...findings[0],
        author: cli.name,
        quote: "const sum = a - b;",
        state: "offered",
      });
    },
  );
});
