import assert from "node:assert/strict";
import { worldTest } from "../support/world.ts";
import { bash } from "./support.ts";

const script = {
  EDIT: [
    bash(
      "echo changed > README.md; echo new > new.txt; pond rewind $(pond list --json | grep -o '[0-9a-f]\\{8\\}' | head -1) --turn 0 --json",
    ),
  ],
};

worldTest("a contained agent has turns, and its fork is contained", { script }, async (world) => {
  world.write(".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}');
  const { id, worktree } = await world.json(["new", "--contained", "EDIT"]);
  await world.status(id, "idle");
  assert.deepEqual((await world.json(["turns", id])).map(({ files }) => files), [2]);
  assert.match(world.api.toolResults().at(-1), /not-for-agents/);
  await world.json(["rewind", id, "--turn", "0"]);
  assert.equal(world.git(worktree, "status", "--porcelain"), "");

  const fork = await world.json(["fork", id, "--turn", "1"]);
  assert.equal(fork.contained, true);
  assert.equal(world.git(fork.worktree, "status", "--porcelain"), " M README.md\n?? new.txt");
});
