import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { kernel } from "../lib/os/platform/kernel.ts";
import { Connection } from "../lib/protocol/connection.ts";
import { connect, connectThrough } from "./support/mcp_servers.ts";
import { eventually, isAlive } from "./support/waiting.ts";
import { ownedAgent, plain } from "./support/work.ts";
import { INSTALL, PLAIN_SHELL, quote, worldTest } from "./support/world.ts";

const said = async (client, name, args) =>
  (await client.callTool({ name, arguments: args })).content[0].text;
const isDeno = (pid) => /\/(deno|pond)$/.test(kernel.programOf(pid));

worldTest(
  "outside Pond the server starts and explains, and no tool pushes or grants",
  async (world) => {
    for (const daemonRuns of [false, true]) {
      if (daemonRuns) await world.json(["list"]);
      const client = await connect(world, `${INSTALL}/bin/pond`, ["mcp"]);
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

worldTest(
  "the daemon serves an agent's tools, through no Deno of its own",
  plain,
  async (world) => {
    const { owner, id } = await ownedAgent(world);
    const server = world.write(
      "server",
      `"$@" pond mcp & echo "pid=$!."; wait $!; echo "code=$?."`,
    );
    const terminal = await owner.terminal(id);
    const client = await connectThrough(
      world,
      (before) => owner.type(terminal, `sh ${quote(server)} ${before}\r`),
    );
    const pid = Number((await owner.sees(terminal, /pid=(\d+)\./))[1]);

    assert.ok(!isDeno(pid));
    assert.match(client.getInstructions(), /You are a Pond agent/);
    const post = (text) => said(client, "post_progress", { text });
    assert.match(await post("x".repeat(2 ** 20)), /over 1 MiB/);
    assert.match(await post("x".repeat(3000)), /longer than 2000/);
    assert.equal(await post("修复 é"), "Posted.");
    await owner.until(() => owner.agent(id).progress === "修复 é");
    await client.close();
    await owner.sees(terminal, /code=0\./);
  },
);

worldTest("with a daemon that knows no MCP, `pond mcp` serves the tools itself", async (world) => {
  // As the first release answers.
  const answers = {
    "self.terminal.list": [],
    "self.progress": null,
    "self.task.post": null,
    "self.task.finish": { shared: false },
  };
  const older = createServer((socket) =>
    new Connection(
      socket,
      ({ command }) => command in answers ? answers[command] : new Promise(() => {}),
    )
  );
  await once(older.listen(`${world.folder}/ptyd.sock`), "listening");
  world.onClose(() => older.close());
  const client = await connect(world, `${world.install}/bin/pond`, ["mcp", "--home", world.folder]);
  assert.equal(await said(client, "post_progress", { text: "Done" }), "Posted.");
  assert.equal(await said(client, "post_task", { title: "A", body: "B" }), "Posted.");
  assert.match(await said(client, "finish_task", { summary: "Done" }), /The group has not/);
});

worldTest("`pond computer-mcp` dozes until it is used, and loses no byte", async (world) => {
  const client = await connect(world, `${world.install}/bin/pond`, ["computer-mcp"]);
  const dozes = () => eventually(() => !isDeno(client.transport.pid), "it to doze");
  await dozes();
  const [listed] = await Promise.all([client.listTools(), client.ping(), client.ping()]);
  assert.equal(listed.tools[0].name, "list_apps");
  await dozes();
  assert.match(await said(client, "list_apps", {}), /needs a Pond agent/);
});
