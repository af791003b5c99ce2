/** The daemon's start, its socket, and what it leaves behind. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { kernel } from "../lib/os/platform/kernel.ts";
import { ended, eventually, isAlive, PATIENCE_MS } from "./support/waiting.ts";
import { plain } from "./support/work.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

worldTest("racing callers start one daemon, and asking after it starts none", async (world) => {
  assert.deepEqual(await world.json(["daemon", "status"]), { running: false });
  assert.ok(!existsSync(world.pondHome));
  await Promise.all(Array.from({ length: 12 }, () => world.json(["list"])));
  const daemons = kernel.pids().filter((pid) =>
    kernel.environmentOf(pid).includes(`POND_HOME=${world.pondHome}`) &&
    kernel.process(pid)?.session === pid &&
    kernel.environmentOf(pid).includes("PATH=/usr/bin:/bin:/usr/sbin:/sbin")
  );
  const { pid } = await world.json(["daemon", "status"]);
  assert.deepEqual(daemons.filter((other) => other !== pid), []);
  assert.equal(Deno.statSync(world.pondHome).mode & 0o777, 0o700);

  await world.json(["daemon", "stop"]);
  await ended(pid);
  assert.deepEqual(await world.json(["daemon", "status"]), { running: false });
});

worldTest("a malformed message gets a clear error and the daemon stays up", async (world) => {
  await world.json(["list"]);
  const { pid } = await world.json(["daemon", "status"]);
  for (
    const [greet, bytes, code] of [
      [false, "GET / HTTP/1.1\r\n\r\n", "bad-hello"],
      [false, '{"id":1,"command":"agent.list"}\n', "bad-hello"],
      [true, "{not json\n", "bad-message"],
      [true, "null\n", "bad-message"],
      [true, Uint8Array.of(255, 0, 10), "bad-message"],
      [true, `${"[".repeat(100_000)}\n`, "message-too-large"],
      [true, "x".repeat(2 * 1024 * 1024), "message-too-large"],
    ]
  ) {
    const peer = world.shell({ greet });
    peer.socket.write(bytes);
    assert.equal(
      (await peer.until(() => peer.messages.find(({ error }) => error))).error.code,
      code,
    );
    await peer.until(() => peer.isClosed);
  }
  const peer = world.shell();
  for (const command of ["nope", "__proto__", "constructor"]) {
    await assert.rejects(peer.call(command), { code: "unknown-command" });
  }
  await assert.rejects(peer.call("agent.new", { repo: 7 }), /The repo must be text/);
  await assert.rejects(peer.call("agent.wait", null), { code: "bad-argument" });
  assert.equal((await peer.call("daemon.status")).pid, pid);
});

worldTest("a newer caller is greeted, and one that floods is slowed alone", async (world) => {
  await world.json(["list"]);
  const peer = world.shell({ greet: false });
  peer.send({ pond: 2, version: "9.0.0", future: true });
  assert.equal((await peer.until(() => peer.messages[0])).pond, 1);
  for (let id = 0; id < 6000; id++) peer.send({ id, command: "agent.list" });
  await peer.until(() => peer.messages.length > 6000);
  assert.ok(peer.messages.some(({ error }) => error?.code === "too-many-requests"));
  await world.json(["daemon", "stop"], { elsewhere: true });
});

worldTest("an unusable Pond folder is named, with the cause", async (world) => {
  const file = world.write("a-file", "");
  for (
    const [POND_HOME, cause] of [[file, /is a file/], [`${file}/below`, /is a file/], [
      `${world.home}/${"x".repeat(120)}`,
      /too long/,
    ]]
  ) {
    const { exit, message } = await world.failure(["list"], { env: { POND_HOME } });
    assert.equal(exit, 1);
    assert.match(message, cause);
    assert.ok(message.includes(POND_HOME));
  }
});

worldTest("newer or damaged data is refused and left as it is", async (world) => {
  const path = world.write("pond/state.db", "");
  const database = new DatabaseSync(path);
  database.exec("CREATE TABLE future (x); PRAGMA user_version = 999");
  database.close();
  for (const code of ["data-newer", "data-unreadable"]) {
    const before = Deno.readFileSync(path);
    assert.equal((await world.failure(["list"])).code, code);
    assert.deepEqual(Deno.readFileSync(path), before);
    world.write(path, "not a database, but long enough to be read as one".repeat(20));
  }
});

worldTest(
  "an edited database cannot point an agent outside Pond's worktrees",
  plain,
  async (world) => {
    const [first, second] = [await world.json(["new"]), await world.json(["new"])];
    await world.json(["daemon", "stop"]);
    const database = new DatabaseSync(`${world.pondHome}/state.db`);
    database.prepare("UPDATE agents SET folder = '../../code/app' WHERE id = ?").run(first.id);
    database.prepare("UPDATE agents SET repo = ? WHERE id = ?").run(
      world.makeRepo("other"),
      second.id,
    );
    database.close();
    // The edited row is not used, and the agent is listed anew from the worktree that it really has.
    const listed = await world.json(["list"]);
    assert.deepEqual(listed.map(({ worktree }) => worktree).sort(), [
      first.worktree,
      second.worktree,
    ]);
    assert.equal((await world.failure(["resume", second.id])).code, "foreign-worktree");
  },
);

/** Starts three processes that are hard to end, and returns their pids. */
async function startStubborn(world, owner, id) {
  const terminal = await owner.terminal(id);
  const sleeper = (name) => `sh -c 'trap "" HUP TERM; echo ${name}=$$; while :; do sleep 1; done'`;
  const detach = `perl -MPOSIX -e 'fork and exit; setsid; exec @ARGV'`;
  await owner.type(
    terminal,
    `${sleeper("job")} & (env -i ${sleeper("bare")} &); ${detach} ${sleeper("away")}\r`,
  );
  world.onClose(() => pids.filter(isAlive).forEach((pid) => Deno.kill(pid, "SIGKILL")));
  const pids = [];
  for (const name of ["job", "bare", "away"]) {
    pids.push(Number((await owner.sees(terminal, new RegExp(`${name}=(\\d+)\\s`)))[1]));
  }
  return pids;
}

worldTest(
  "stop ends the whole tree, and nothing of another agent's or the owner's",
  plain,
  async (world) => {
    const owner = await world.owner();
    const [agent, other] = [await world.json(["new"]), await world.json(["new"])];
    const shell = await owner.call("shell.open", { id: agent.id });
    const pids = await startStubborn(world, owner, agent.id);
    const stopped = await world.json(["stop", agent.id]);
    assert.deepEqual([stopped.status, stopped.pid], ["stopped", null]);
    assert.deepEqual([agent.pid, ...pids].filter(isAlive), []);
    await eventually(() => pids.every((pid) => !kernel.process(pid)), "orphans to be reaped");
    assert.ok(isAlive(other.pid));
    await owner.type(shell.id, "echo still-$((1 + 1)); pwd\r");
    await owner.sees(shell.id, /still-2\s+.*worktrees\/app\/new-agent/);
  },
);

worldTest("what outlives a daemon crash is ended by the next daemon", plain, async (world) => {
  const owner = await world.owner();
  const [job, , away] = await startStubborn(world, owner, (await world.json(["new"])).id);
  await world.killDaemon();
  assert.ok(isAlive(away));
  await world.json(["list"]);
  assert.deepEqual([job, away].filter(isAlive), []);
});

worldTest("terminal output is in no file that Pond wrote", {
  claude:
    `printf 'MARK%s\\n\\033]0;MARK%s\\007' ER-7f3a ER-7f3a; printf '\\033]7501;state=error:msg=%s\\007' $(printf MARK%s ER-7f3a | base64); exec cat`,
}, async (world) => {
  const owner = await world.owner();
  const { id } = await world.json(["new"]);
  await world.status(id, "failed");
  await owner.sees(await owner.terminal(id), /MARKER-7f3a/);
  assert.match(await world.screen(id), /MARKER-7f3a/);
  const holders = () =>
    [...world.files(world.folder)].filter(([, text]) => /MARKER-7f3a|TUFSS0VSLTdmM2E/.test(text))
      .map(([path]) => path);
  assert.deepEqual(holders(), []);
  await world.killDaemon();
  await world.json(["list"]);
  await world.json(["daemon", "stop"]);
  assert.deepEqual(holders(), []);
  const control = world.write(`${world.pondHome}/.hidden/control`, "MARKER-7f3a");
  assert.deepEqual(holders(), [control]);
});

worldTest(
  "a window that stops reading holds up neither a flood nor another agent",
  plain,
  async (world) => {
    const owner = await world.owner();
    const [flood, other] = [await world.json(["new"]), await world.json(["new"])];
    const terminal = await owner.terminal(flood.id);
    await owner.call("terminal.attach", { terminal });
    await owner.type(terminal, "seq 3000000; echo fin-$((1 + 1))\r");
    owner.socket.pause();
    await world.json(["stop", other.id]);
    await eventually(async () => /fin-2/.test(await world.screen(flood.id)));
    owner.socket.resume();
    await owner.sees(terminal, /fin-2/);
    assert.ok(
      owner.messages.filter(({ event }) => event === "terminal.reset").length > 1,
      "it skipped to a redraw",
    );
    assert.equal(
      (await world.json(["read", flood.id, "--lines", "10000"])).text.split("\n").length,
      10_000,
    );
  },
);

worldTest("the daemon keeps no descriptor of its starter's, and passes on none of its own", {
  claude: PLAIN_SHELL,
  linuxOnly: "it reads /proc",
}, async (world) => {
  const child = spawn(`${world.install}/bin/pond`, ["list"], {
    env: world.env,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  await once(child.stdio[3].resume(), "close", { signal: AbortSignal.timeout(PATIENCE_MS) });
  const { id, pid } = await world.json(["new"]);
  await world.status(id, "idle");
  // The stand-in says that it is idle before it becomes the shell.
  await eventually(async () => (await world.screen(id)).includes("$"));
  const open = [...Deno.readDirSync(`/proc/${pid}/fd`)].map(({ name }) =>
    Deno.readLinkSync(`/proc/${pid}/fd/${name}`)
  );
  assert.deepEqual(open.filter((target) => !/^\/dev\/(pts|tty)/.test(target)), []);
});
