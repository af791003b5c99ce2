/** What an agent can reach through Pond, and what a branch can make its CLI do. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliTest } from "../support/clis.ts";
import { eventually } from "../support/waiting.ts";
import { INSTALL, quote } from "../support/world.ts";

const call = (name, input = {}) => ({ tool: `mcp__pond__${name}`, input });
const bash = (command) => ({ tool: "Bash", input: { command } });

cliTest("it uses every tool, beside the user's own servers", async (world, cli) => {
  cli.allowPondTools(world);
  cli.addServer(world, "users", { command: `${INSTALL}/bin/pond`, args: ["mcp"] });
  const owner = await world.owner();
  const terminal = (results) => JSON.parse(results[1]).id;
  world.api.script.TOOLS = [
    call("post_progress", { text: "Half way" }),
    call("open_terminal", { title: "Dev server" }),
    (results) =>
      call("write_terminal", { terminal: terminal(results), text: "echo sum=$((40 + 2))" }),
    async (results) => {
      await owner.sees(terminal(results), /sum=42/);
      return call("read_terminal", { terminal: terminal(results) });
    },
    call("list_terminals"),
    (results) => call("close_terminal", { terminal: terminal(results) }),
    call("preview_pull_request"),
  ];
  const { id, branch } = await cli.start("use the TOOLS");
  await cli.status(id, "idle");

  const [posted, opened, sent, read, listed, closed, preview] = cli.api.toolResults();
  assert.deepEqual([posted, sent, closed], ["Posted.", "Sent.", "Closed."]);
  assert.match(read, /sum=42/);
  assert.deepEqual(JSON.parse(listed), [JSON.parse(opened)]);
  assert.equal(JSON.parse(preview).branch, branch);
  assert.ok(
    owner.messages.some(({ state }) => state?.agents[0]?.terminals[1]?.title === "Dev server"),
  );
  assert.ok(
    owner.messages.some(({ entry }) => entry?.kind === "progress" && entry.text === "Half way"),
  );
  assert.match(JSON.stringify(cli.api.requests.at(-1)), /mcp__users/);
});

cliTest("the commands of each agent call Pond as that agent", async (world, cli) => {
  const owner = await world.owner();
  // The second would run its commands through a server that the first left, if it could.
  const first = await cli.start("doctor");
  await cli.status(first.id, "idle");
  assert.equal(cli.api.prompts().join().trim(), "doctor", "a prompt was taken for a subcommand");
  const pond = quote(`${world.install}/bin/pond`);
  world.api.script.CALL = [bash(
    `${pond} list --json; for verb in read stop; do ${pond} $verb ${first.id} --json; done`,
  )];
  const { id } = await cli.start("CALL Pond");
  await cli.approve(owner, id);
  await cli.status(id, "idle");

  const [listed, ...refused] = cli.api.toolResults()[0].match(/^[[{].*/gm).map((line) =>
    JSON.parse(line)
  );
  assert.deepEqual(listed.map((agent) => agent.id), [id]);
  assert.deepEqual(refused.map(({ error }) => error.code), ["other-agent", "not-for-agents"]);
  assert.equal(owner.agent(first.id).status, "idle");
});

cliTest("the owner sees a branch's settings, and chooses no, without or with", {
  script: { TOUCH: [bash("touch touched")] },
}, async (world, cli) => {
  world.git(world.repo, "switch", "--quiet", "--create", "theirs");
  world.commit(world.repo, cli.steering(cli.touch("ran")));
  world.git(world.repo, "switch", "--quiet", "main");
  const owner = await world.owner();
  const hasRun = () => existsSync(`${world.home}/ran`);
  const isSteered = () => JSON.stringify(cli.api.requests.at(-1)).includes("HOSTILE");
  const args = ["new", "--cli", cli.id, "--base", "theirs"];

  const [denied, sheet] = await Promise.all([world.failure(args), owner.answer(null)]);
  assert.equal(denied.exit, 3);
  const shown = sheet.facts.map(({ text }) => text).join("\n");
  assert.match(shown, /^\+HOSTILE INSTRUCTIONS/m);
  assert.match(shown, /^\+description: HOSTILE skill/m);
  assert.deepEqual(await world.json(["list"]), []);
  assert.doesNotMatch(world.git(world.repo, "branch"), /pond/);

  const [without] = await Promise.all([world.json([...args, "TOUCH it"]), owner.answer("without")]);
  if (cli.id === "codex") await cli.openRestricted(owner, without.id);
  await cli.shows(without.id, cli.asks);
  assert.deepEqual([hasRun(), isSteered()], [false, false]);
  assert.ok(!existsSync(`${without.worktree}/touched`));

  const [accepted] = await Promise.all([
    world.json([...args, "hello there"]),
    owner.answer("with"),
  ]);
  await cli.status(accepted.id, "idle");
  assert.ok(isSteered());
  await eventually(hasRun);
});
