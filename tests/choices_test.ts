import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { eventually } from "./support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

const claude = `echo "started with: $*"; ${PLAIN_SHELL}`;

worldTest("each agent has its own mode, model and effort", { claude }, async (world, t) => {
  const { repo } = world;
  let owner = await world.owner();
  const chosen = ({ cli, model, effort, mode, contained }) => [cli, model, effort, mode, contained];
  async function flagsOf(id) {
    await world.status(id, "idle");
    const { text } = await owner.call("agent.read", { id });
    return text.match(/started with: (.*?) --mcp-config/s)[1].replaceAll("\n", "");
  }
  let granted;

  await t.step("a shell may ask for a tighter mode", async () => {
    const agent = await world.json([
      "new",
      "--mode",
      "Plan",
      "--model",
      "opus[1m]",
      "--effort=HIGH",
    ]);
    assert.deepEqual(chosen(agent), ["claude", "opus[1m]", "high", "plan", false]);
    assert.equal(await flagsOf(agent.id), "--permission-mode plan --model opus[1m] --effort high");
  });

  await t.step("a wrong choice is explained, and leaves nothing", async () => {
    for (
      const [words, message] of [
        [["--mode", "bypassPermissions"], /mode must be one of manual, plan, accept-edits, auto\./],
        [["--effort", "huge"], /efforts are low, medium/],
        [["--model=--dangerously-skip-permissions"], /model must be one word/],
        [["--cli", "other"], /no agent CLI of that name/],
      ]
    ) {
      const failure = await world.failure(["new", ...words]);
      assert.match(failure.message, message);
      assert.equal(failure.exit, 2);
    }
    assert.equal((await owner.call("agent.list")).length, 1);
  });

  await t.step("a looser mode takes the owner's click", async () => {
    const words = ["new", "--mode", "auto", "Tidy up"];
    const [refused, sheet] = await Promise.all([world.failure(words), owner.answer(null)]);
    assert.deepEqual([refused.code, refused.exit], ["denied", 3]);
    assert.ok(sheet.facts.some(({ label, text }) => label === "Mode" && text === "Auto"));
    assert.equal(world.git(repo, "branch", "--list", "pond/tidy*"), "");
    [granted] = await Promise.all([world.json(words), owner.answer("start")]);
    assert.equal(await flagsOf(granted.id), "--permission-mode auto");
  });

  await t.step("an agent's one sheet shows the mode that it asks for", async () => {
    const inside = await world.peerInside(owner, granted.id);
    const [made, sheet] = await Promise.all([
      inside.call("agent.new", { repo, mode: "accept-edits" }),
      owner.answer("start"),
    ]);
    assert.ok(sheet.facts.some(({ text }) => text === "Accept edits"));
    assert.equal(made.mode, "accept-edits");
    const asked = inside.call("agent.choose", { id: granted.id, contained: false });
    await assert.rejects(asked, { code: "owner-only" });
  });

  await t.step("the owner's later choice holds from the next start", async () => {
    const { id } = granted;
    await owner.call("agent.choose", { id, mode: "manual", model: "haiku" });
    await owner.until(() => owner.agent(id).looserMode === "auto");
    await owner.call("agent.stop", { id });
    await owner.call("agent.resume", { id });
    assert.equal(await flagsOf(id), "--permission-mode manual --model haiku");
  });

  await t.step("a project keeps its defaults, and an edited record gains nothing", async () => {
    await owner.call("settings.defaults", { repo, model: "sonnet", effort: "low" });
    await world.json(["daemon", "stop"]);
    {
      using database = new DatabaseSync(`${world.pondHome}/state.db`);
      database.exec("UPDATE agents SET mode = 'auto'");
    }
    owner = await world.owner();
    const resumed = await world.json(["resume", granted.id]);
    assert.equal(await flagsOf(granted.id), "--permission-mode manual --model haiku");
    assert.match(resumed.warnings.join(), /started in Manual mode/);
    const agent = await world.json(["new", "--effort", "max"]);
    assert.deepEqual(chosen(agent), ["claude", "sonnet", "max", "manual", false]);
  });
});

worldTest("Auto, a model and an effort reach Claude Code", async (world) => {
  const owner = await world.owner();
  const choices = { mode: "auto", model: "opus", effort: "low" };
  const { id } = await owner.call("agent.new", { repo: world.repo, prompt: "Hello", ...choices });
  await eventually(async () => /auto mode on/.test((await owner.call("agent.read", { id })).text));
  const request = await eventually(() => world.api.requests.find(({ tools }) => tools?.length));
  assert.match(request.model, /opus/);
  assert.equal(request.output_config.effort, "low");
});
