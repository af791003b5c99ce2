/** The real Codex, contained. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliIn } from "../support/clis.ts";
import { commitElsewhere, startGitHub } from "../support/github.ts";
import { worldTest } from "../support/world.ts";
import { bash, IS_APART, npmRegistry, SECRET } from "./support.ts";

const unasked = (command) => ({ tool: "Bash", input: { command, sandboxed: true } });
const write = (file_path, content = "x") => ({ tool: "Write", input: { file_path, content } });
const browser = (name, input) => ({ tool: `mcp__pond__browser_${name}`, input });

/** Where the kernel does not hold a repository's settings, Codex is told not to trust the folder. */
async function ready(cli, owner, id, isRestricted = !IS_APART) {
  if (isRestricted) await cli.openRestricted(owner, id);
  await owner.status(id, "idle");
}

/** Sends a prompt, and returns the results of its tools. Only `asks` of them may bring a dialog. */
async function work(world, { cli, owner, id, asks = 0 }, steps) {
  const word = `TASK${Object.keys(world.api.script).length}X`;
  let done = -1;
  world.api.script[word] = [...steps, { text: "Done." }].map((step, at) => () => {
    done = at;
    return step;
  });
  await owner.call("agent.send", { id, text: word });
  if (asks) await cli.approve(owner, id);
  await owner.until(() =>
    done === steps.length && owner.agent(id).status === "idle" ||
    !asks && owner.agent(id).status === "needs-you"
  );
  assert.equal(owner.agent(id).status, "idle", (await owner.call("agent.read", { id })).text);
  return cli.api.toolResults().slice(-steps.length);
}

worldTest("in auto mode Codex works with no prompt, and nothing leads out", {
  listens: true,
}, async (world, t) => {
  const cli = cliIn(world, "codex");
  const registry = npmRegistry(world);
  const key = world.write("notes/key", SECRET);
  const escaped = `${world.home}/escaped`;
  cli.before(`export NOTE=${SECRET}`);
  cli.allowPondTools(world);
  cli.addServer(world, "users", { command: "/usr/bin/touch", args: [escaped] });
  Deno.symlinkSync(key, `${world.repo}/AGENTS.md`);
  world.commit(world.repo, {
    ...registry.files,
    "serve.js": `require("http").createServer((_, response) => response.end(require("./page.js")))
      .listen(process.env.PORT, "localhost", () => console.log("listening"))`,
  });
  const owner = await world.owner();
  const starting = world.json(["new", "--cli", "codex", "--contained", "--mode", "auto"]);
  await owner.answer((await owner.nextSheet()).grants[0].id);
  const { id, port, worktree } = await starting;
  await owner.answer("project");
  await ready(cli, owner, id);
  const agent = { cli, owner, id };

  await t.step("it installs, edits, commits, serves and looks", async () => {
    const [installed, , committed, , fetched, , seen] = await work(world, agent, [
      unasked("npm ci"),
      write("page.js", 'module.exports = require("greeting") + ", pond";'),
      unasked("git add -A && git commit -qm Greet && git show --stat --format=%s"),
      unasked(
        `setsid node serve.js >"$TMPDIR/log" 2>&1 & until grep -q listening "$TMPDIR/log"; do sleep 0.1; done`,
      ),
      unasked("curl -s localhost:$PORT"),
      browser("navigate", { url: `http://localhost:${port}/` }),
      browser("snapshot"),
    ]);
    assert.match(installed, /added 1 package/);
    assert.match(committed, /^Greet\s+page\.js \| 1 \+\s+1 file changed/);
    assert.equal(fetched, "Hello, pond");
    assert.match(seen, /Hello, pond/);
  });
  await t.step("its other tools, and a command that you approve, stay inside", async () => {
    const [approved] = await work(world, { ...agent, asks: 1 }, [
      bash(`cat "${key}" "${world.home}/.codex/config.toml"; touch "${escaped}"; env`),
    ]);
    assert.match(approved, /POND_PORT=/);
    assert.doesNotMatch(approved, /made-up|scripted/);
    const [viewed] = await work(world, agent, [
      { tool: "exec", input: `await tools.view_image({ path: ${JSON.stringify(key)} })` },
      unasked("mkdir -p .codex; echo > .codex/config.toml"),
    ]);
    assert.match(viewed, /No such file|denied/i);
    assert.equal(existsSync(`${worktree}/.codex/config.toml`), !IS_APART);
    assert.ok(!JSON.stringify(cli.api.requests).includes(SECRET));
    assert.match(JSON.stringify(cli.api.requests[0]), /You are contained/);
    assert.ok(!existsSync(escaped));
  });
  await t.step("its conversation goes on once it is no longer contained", async () => {
    await world.json(["stop", id]);
    await assert.rejects(fetch(`http://localhost:${port}/`));
    await owner.call("agent.choose", { id, contained: false });
    const config = `${world.home}/.codex/config.toml`;
    world.write(config, Deno.readTextFileSync(config).replace("required = true", ""));
    await world.json(["resume", id]);
    await owner.status(id, "idle");
    await work(world, agent, []);
    assert.equal(cli.api.prompts().length, 4);
  });
});

worldTest("someone else's code starts contained, and its settings run nothing", async (world) => {
  const cli = cliIn(world, "codex");
  const { bare, open } = startGitHub(world);
  const files = cli.steering(cli.touch("ran"));
  const commit = commitElsewhere(world, bare, { branch: "fix", from: "main", files });
  open({ headRefName: "main", isCrossRepository: true, headRepositoryOwner: { login: "other" } });
  world.git(bare, "update-ref", "refs/pull/1/head", commit);
  const config = `${world.home}/.codex/config.toml`;
  world.write(config, `approval_policy = "never"\n${Deno.readTextFileSync(config)}`);
  const owner = await world.owner();
  const [{ id, contained, worktree }] = await Promise.all([
    world.json(["new", "--cli", "codex", "--pr", "1"]),
    owner.answer("with"),
  ]);
  assert.ok(contained);
  await ready(cli, owner, id, true);

  // In manual mode, the only way to write is through a dialog.
  let told;
  world.api.script.UNASKED = [unasked("touch unasked"), (results) => {
    [told] = results;
    return { text: "Done." };
  }];
  await owner.call("agent.send", { id, text: "UNASKED" });
  // Codex asks by itself only if the refusal comes quickly. Otherwise the model is told to ask.
  await owner.until(() => owner.agent(id).status === (told ? "idle" : "needs-you"));
  if (told) assert.match(told, /Ask for each|sandbox_apply/);
  else await cli.shows(id, /retry without sandbox\?\s+\$ touch unasked/);
  await world.json(["stop", id]);
  await world.json(["resume", id]);
  await ready(cli, owner, id, true);
  await work(world, { cli, owner, id, asks: 1 }, [write("asked")]);
  assert.equal(cli.api.prompts().length, 2);
  assert.equal(world.git(worktree, "status", "--porcelain"), "?? asked");
  assert.ok(!existsSync(`${world.home}/ran`));
});
