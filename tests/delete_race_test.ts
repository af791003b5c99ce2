import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ownedAgent, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

/** On a branch of the owner's, which outlasts the agent, so a worktree could be made again. */
function agentOnKeptBranch(world) {
  world.git(world.repo, "branch", "kept");
  return ownedAgent(world, { branch: "kept" });
}

/** The reply to a request that is sent as soon as the deletion has begun. */
async function duringDelete(owner, command, id) {
  const deleted = owner.call("agent.delete", { id });
  await owner.call("sheet.answer", { id: (await owner.nextSheet()).id, grant: "delete" });
  const [reply] = await Promise.all([owner.request(command, { id }), deleted]);
  return reply;
}

worldTest("a resume that waits behind a delete starts nothing", plain, async (world) => {
  const { owner, id, tree } = await agentOnKeptBranch(world);
  const { error } = await duringDelete(owner, "agent.resume", id);
  assert.deepEqual([error?.code, existsSync(tree)], ["no-such-agent", false]);
});

worldTest("a restore that waits behind a delete makes no worktree", plain, async (world) => {
  const { owner, id, tree } = await agentOnKeptBranch(world);
  await owner.call("agent.archive", { id });
  const { error } = await duringDelete(owner, "agent.restore", id);
  assert.deepEqual([error?.code, existsSync(tree)], ["no-such-agent", false]);
});
