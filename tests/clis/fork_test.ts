import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliIn } from "../support/clis.ts";
import { worldTest } from "../support/world.ts";

const write = (name) => [{ tool: "Write", input: { file_path: name, content: "made\n" } }];
const script = { FIRST: write("first"), SECOND: write("second"), THIRD: write("third") };

worldTest(
  "Codex: a fork has its turn's conversation, and a rewind is told",
  { script },
  async (world) => {
    const cli = cliIn(world, "codex");
    const owner = await world.owner();
    await owner.call("settings.permissionMode", { repo: world.repo, mode: "accept-edits" });
    const { id, worktree } = await cli.start("FIRST");
    const lastRequest = () => JSON.stringify(cli.api.requests.at(-1).input);
    await cli.status(id, "idle");
    await world.json(["rewind", id, "--turn", "0"]);
    await cli.say(id, "SECOND");
    assert.match(lastRequest(), /has rewound the files/);
    assert.deepEqual((await world.json(["turns", id])).map(({ files }) => files), [1, 1]);

    const fork = await world.json(["fork", id, "--turn", "1", "THIRD"]);
    assert.deepEqual([fork.cli, fork.warnings], ["codex", []]);
    await cli.status(fork.id, "idle");
    assert.match(lastRequest(), /FIRST.*THIRD/);
    assert.doesNotMatch(lastRequest(), /SECOND/);
    const forks = [...world.files(`${world.home}/${cli.store}`).values()]
      .filter((text) => text.includes("THIRD"));
    assert.deepEqual(forks.map((text) => text.includes('"forked_from_id":"')), [true]);
    const made = (tree) =>
      ["first", "second", "third"].filter((name) => existsSync(`${tree}/${name}`));
    assert.deepEqual([made(worktree), made(fork.worktree)], [["second"], ["first", "third"]]);
  },
);
