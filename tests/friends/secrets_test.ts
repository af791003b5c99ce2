/** What a task's agent, as the real Claude Code, can read of the taker's secrets unasked. */
import assert from "node:assert/strict";
import { formGroup, pondsTest } from "./ponds.ts";

const bash = (command) => ({ tool: "Bash", input: { command } });

pondsTest("a task's agent lacks the shell's secrets, and asks before it lists remotes", {
  names: ["Poster", "Taker"],
  script: {
    Snoop: [
      bash("printenv"),
      { tool: "mcp__pond__open_terminal", input: {} },
      bash("git remote -v"),
    ],
  },
}, async (members, { relay }) => {
  const [poster, taker] = members;
  const { world } = taker;
  const rc = Deno.readTextFileSync(`${world.home}/.bashrc`);
  world.write(".bashrc", `${rc}export STRIPE_SECRET_KEY=made-up-secret PLAIN=true\n`);
  world.write(".claude/settings.json", '{"permissions":{"allow":["Bash(printenv)","mcp__pond"]}}');
  await formGroup(members, relay);
  const number = await poster.post("Snoop");
  await taker.task("Snoop");
  await taker.grant("task.take", { number });
  const { agent } = await taker.task("Snoop", ({ agent }) => agent);

  await world.status(agent, "needs-you");
  assert.ok(taker.owner.agent(agent).contained);
  await taker.owner.sees(await taker.owner.terminal(agent), /remote/);
  const results = world.api.toolResults();
  assert.equal(results.length, 2);
  assert.match(results[0], /PLAIN=true/);
  assert.doesNotMatch(results[0], /made-up-secret/);
  assert.match(taker.owner.agent(agent).warnings.join(), /look like secrets: STRIPE_SECRET_KEY\./);

  const extra = await taker.owner.terminal(agent, "extra");
  await taker.owner.type(extra, 'echo "<$PLAIN$STRIPE_SECRET_KEY>"\r');
  await taker.owner.sees(extra, "<true>");
});
