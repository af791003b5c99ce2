import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { eventually, isAlive } from "./support/waiting.ts";
import { INSTALL, PLAIN_SHELL, worldTest } from "./support/world.ts";

worldTest(
  "outside Pond the server starts and explains, and no tool pushes or grants",
  async (world) => {
    for (const daemonRuns of [false, true]) {
      if (daemonRuns) await world.json(["list"]);
      const client = new Client({ name: "test", version: "1" });
      await client.connect(
        new StdioClientTransport({ command: `${INSTALL}/bin/pond`, args: ["mcp"], env: world.env }),
      );
      assert.deepEqual(
        (await client.listTools()).tools.map(({ name }) => name).filter((name) =>
          !name.startsWith("browser_")
        ),
        [
          "post_progress",
          "open_terminal",
          "list_terminals",
          "read_terminal",
          "write_terminal",
          "close_terminal",
          "preview_pull_request",
          "propose_pull_request",
          "post_task",
          "finish_task",
        ],
      );
      const { isError, content } = await client.callTool({
        name: "preview_pull_request",
        arguments: {},
      });
      assert.ok(isError);
      assert.match(content[0].text, /needs a Pond agent/);
      await client.close();
      assert.equal(existsSync(world.pondHome), daemonRuns);
    }
  },
);

worldTest(
  "an agent's write to its own terminal is guarded too",
  { claude: PLAIN_SHELL },
  async (world) => {
    const owner = await world.owner();
    const { id, worktree } = await world.json(["new"]);
    const inside = await world.peerInside(owner, id);
    const open = async () => (await inside.call("self.terminal.open")).id;
    const write = (terminal, text) => inside.call("self.terminal.write", { terminal, text });
    const [drafted, running, asking] = [await open(), await open(), await open()];

    await owner.type(drafted, "echo half");
    await assert.rejects(write(drafted, "touch wrong"), { code: "write-draft" });
    await write(running, "sh -c 'echo pid=$$.; read answer; touch wrong'");
    const pid = Number((await owner.sees(running, /pid=(\d+)\./))[1]);
    await write(asking, "read -p 'Sure? ' answer; touch wrong");
    await Promise.all(
      [running, asking].map((terminal) =>
        assert.rejects(write(terminal, "y"), { code: "write-busy" })
      ),
    );
    await owner.type(drafted, "\x03");
    await write(drafted, "touch right");
    await eventually(() => existsSync(`${worktree}/right`));
    assert.ok(!existsSync(`${worktree}/wrong`));

    for (let count = 3; count < 8; count++) await open();
    await assert.rejects(open(), { code: "too-many-terminals" });
    await world.json(["stop", id]);
    assert.ok(!isAlive(pid));
    await owner.until(() => owner.agent(id).terminals.length === 1);
  },
);
