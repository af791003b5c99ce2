/** The browser as an agent uses it: the built Pond, the real Claude Code and a real Vite app. */
import assert from "node:assert/strict";
import { startKeyring } from "../support/keyring.ts";
import { eventually } from "../support/waiting.ts";
import { facts, plain } from "../support/work.ts";
import { quote, ROOT, worldTest } from "../support/world.ts";

const APP = {
  "index.html":
    "<form><input name=who aria-label=Name></form><script type=module src=/main.ts></script>",
  "main.ts": `document.forms[0].onsubmit = (event: Event) => {
    event.preventDefault();
    document.body.append("Hello, " + document.forms[0].who.value);
    console.error("Not saved");
  };`,
};

const browser = (name, input) => ({ tool: `mcp__pond__browser_${name}`, input });

worldTest(
  "Claude Code fills in the form of a Vite app that the run command started",
  { listens: true },
  async (world) => {
    world.commit(world.repo, APP);
    world.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["mcp__pond"] } }));
    const owner = await world.owner();
    const { id, port } = await world.json(["new"]);
    const vite = [
      Deno.execPath(),
      "run",
      "-A",
      `--config=${ROOT}/deno.json`,
      "--node-modules-dir=manual",
      `${ROOT}/node_modules/vite/bin/vite.js`,
    ];
    const command = `NO_COLOR=1 DENO_NO_UPDATE_CHECK=1 ${
      vite.map(quote).join(" ")
    } --port $PORT --strictPort`;
    await owner.call("settings.command", { repo: world.repo, kind: "run", command });
    await owner.call("run.start", { id });
    await owner.sees(await owner.terminal(id, "run"), /ready in/);

    world.api.script.CHECK = [
      browser("navigate", { url: `http://localhost:${port}/` }),
      browser("snapshot"),
      (results) =>
        browser("type", {
          ref: results[1].match(/"Name" \[(e\d+)/)?.[1],
          text: "Ann",
          submit: true,
        }),
      browser("wait", { text: "Hello, Ann" }),
      browser("console", { errorsOnly: true }),
      browser("screenshot"),
    ];
    await world.status(id, "idle");
    await world.json(["send", id, "CHECK the page"]);
    await world.status(id, "idle");
    assert.match(world.api.toolResults()[4], /<(untrusted-page-\w+)>\nerror: Not saved .*\n<\/\1>/);
    assert.match(JSON.stringify(world.api.requests.at(-1).messages), /"type":"image"/);
    assert.doesNotMatch(JSON.stringify(world.api.requests.at(-1).messages), /"is_error":true/);
    assert.ok((await owner.call("browser.frame", { id, after: 0 })).data.length > 0);

    await world.json(["stop", id]);
    await owner.until(() => owner.agent(id).browser === null);
  },
);

worldTest("an origin granted for the project is sealed, and can be revoked", {
  ...plain,
  linuxOnly: "it needs a keyring of its own",
}, async (world) => {
  await startKeyring(world);
  let requests = 0;
  // It names an icon, or Chrome would ask for one in its own time.
  const page = new Blob(['<link rel=icon href="data:,">Hi'], { type: "text/html" });
  await using other = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => (requests++, new Response(page)),
  );
  const origin = `http://127.0.0.1:${other.addr.port}`;
  let owner = await world.owner();
  const { id } = await world.json(["new"]);
  let inside = await world.peerInside(owner, id);
  const go = () => inside.call("self.browser", { action: "navigate", url: origin });
  const refused = async () => {
    const before = requests;
    const [sheet] = await Promise.all([
      owner.answer(null),
      assert.rejects(go(), { code: "denied" }),
    ]);
    assert.deepEqual([Object.values(facts(sheet)).includes(origin), requests], [true, before]);
  };
  await refused();
  await Promise.all([go(), owner.answer("project")]);

  await world.killDaemon();
  owner = await world.owner();
  await world.json(["resume", id]);
  inside = await world.peerInside(owner, id);
  requests = 0;
  await go();
  await eventually(() => requests > 0);
  assert.deepEqual(owner.state.projects[0].origins, [origin]);
  await owner.call("project.revokeOrigin", { repo: world.repo, origin });
  await refused();
});
