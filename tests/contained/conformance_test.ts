/** The table of what a contained agent reaches, on each back end. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { openDecoyRoom, tryWaysOut } from "../../lib/features/contained/conformance.ts";
import { REST_AFTER_MS } from "../../lib/features/contained/limits.ts";
import { REFUSALS } from "../../lib/features/contained/refusals.ts";
import { passesTrial } from "../../lib/features/contained/trial.ts";
import { writeEnter } from "../../lib/core/sandbox/enter.ts";
import { portsListeningBeside } from "../../lib/os/platform/listeners_linux.ts";
import { backEndTest } from "../sandbox/support.ts";
import { steering } from "../support/steering.ts";
import { eventually } from "../support/waiting.ts";
import { inPortsTurn } from "../support/world.ts";
import { SECRET, standIn } from "./support.ts";

const SERVER = `use IO::Socket::INET; $| = 1;
  my $server = IO::Socket::INET->new(Listen => 9, LocalAddr => "127.0.0.1:$ENV{PORT}", ReuseAddr => 1) or die;
  print "up\\n";
  while (my $client = $server->accept) { 1 while <$client> =~ /\\S/; print $client "HTTP/1.0 200 OK\\r\\n\\r\\nserved" }`;

backEndTest("a contained agent's sandbox", async (scene, backEnd, t) => {
  using _ = await inPortsTurn();
  const folder = `${scene.folder}/it's`;
  scene.write(
    `${folder}/home/.npmrc`,
    `registry=https://example.invalid/\r\n//example.invalid/:_authToken=${SECRET}\r\n`,
  );
  const env = { CI: "true", GH_TOKEN: SECRET, SSH_AUTH_SOCK: "/usr/agent" };
  await using decoys = await openDecoyRoom({ folder, root: scene.install, backEnd, steering, env });
  const { room, project, granted, blocked, port } = decoys;
  const { enter } = room.containment;
  const inside = (text) => scene.run(enter, ["", "/bin/bash", "-ec", text], { cwd: project });
  const grant = (...origins) => {
    granted.splice(0, Infinity, ...origins);
    return room.network.applyGrants();
  };

  await t.step("shuts every way out that a command outside finds", async () => {
    const { held, ...rest } = await tryWaysOut(decoys);
    assert.deepEqual(rest, { escaped: [], untried: [] });
    assert.ok(held.includes("reach a host that is not granted"));
  });

  await t.step(
    "lets work be done, with the user's settings and none of their secrets",
    async () => {
      const work = await inside(`
      mkdir -p a/b; echo made >a/b/file; mv a/b/file web/app/; ln web/app/file linked; rm -r a linked
      echo kept >~/cache; cd "$TMPDIR"; cat ~/.npmrc; echo "$CI$GH_TOKEN$SSH_AUTH_SOCK"
      perl -MIO::Socket::UNIX -e 'my $own = IO::Socket::UNIX->new(Local => "$ENV{TMPDIR}/s", Listen => 1);
        IO::Socket::UNIX->new($_) or die "$_: $!" for "$ENV{TMPDIR}/s", "$ENV{POND_HOME}/ptyd.sock"'
      pond --version >/dev/null`);
      assert.deepEqual(
        [work.code, work.out],
        [0, "registry=https://example.invalid/\ntrue\n"],
        work.err,
      );
      assert.equal(Deno.readTextFileSync(`${project}/web/app/file`), "made\n");
      const next = await inside("cat ~/cache; exit 42");
      assert.deepEqual([next.code, next.out], [42, "kept\n"]);
    },
  );

  await t.step("reaches a host only while it is granted, and says what to ask for", async () => {
    const { origin, hits } = standIn(scene);
    const [plain, tunnel] = ["", "--proxytunnel"]
      .map((flag) => `curl -sf --noproxy '' ${flag} ${origin}`);
    for (const command of [plain, tunnel]) {
      const { out, err } = await inside(command);
      assert.deepEqual([out, err], ["", `${REFUSALS["contained-host"].message}\n`]);
    }
    assert.deepEqual(blocked.at(-2), { origin, why: "not-granted" });
    await grant(origin);
    const usual = `curl -sf ${origin}`;
    assert.equal((await inside(`${plain}; ${tunnel}; ${usual}`)).out, "hello".repeat(3));
    await grant();
    assert.equal((await inside(`${plain} || ${tunnel} || ${usual}`)).out, "");
    assert.equal(hits.length, 3);
  });

  await t.step({
    name: "makes no namespace, in which a protected file could be moved",
    ignore: backEnd.name !== "bubblewrap",
    async fn() {
      assert.equal((await scene.run("unshare", ["--user", "true"])).code, 0);
      assert.match((await inside("unshare --user true")).err, /not permitted/);
    },
  });

  await t.step("fails its trial when it lets something by", async () => {
    const { policy, folders, network } = room;
    const place = Deno.makeTempDirSync({ dir: scene.folder });
    const passes = (policy) =>
      passesTrial({
        ...{ backEnd, folders, worktree: project, settings: new Map() },
        ports: network.ports,
        enter: writeEnter(backEnd, policy, place),
      });
    assert.ok(await passes(policy));
    assert.ok(!await passes({ ...policy, read: [...policy.read, folders.folder] }));
    if (network.holder === null) return;
    const enter = writeEnter(backEnd, policy, place);
    scene.write(enter, Deno.readTextFileSync(enter).replace(/ '?--net'? /, " "), 0o700);
    const trial = { enter, backEnd, folders, worktree: project, settings: new Map(), ports: null };
    assert.ok(!await passesTrial(trial));
  });

  await t.step({
    name: "rests its own network, if it has one, while nothing runs, and wakes it for a command",
    ignore: backEnd.name !== "bubblewrap",
    async fn() {
      const { origin } = standIn(scene);
      await grant(origin);
      const fetchBoth = `curl -sf ${origin}; curl -sf --noproxy '' ${origin}`;
      let now = 0;
      const rests = async (isBusy = false) => {
        await room.look({ now: now += REST_AFTER_MS, isBusy });
        return room.isResting;
      };
      const job = Number((await inside("setsid sleep 999 >/dev/null 2>&1 & echo $!")).out);
      assert.deepEqual([await rests(), await rests(), await rests()], [false, false, false]);
      await inside(`kill ${job}`);
      for (const _ of [1, 2]) {
        await eventually(rests);
        assert.deepEqual(portsListeningBeside(room.network.holder), []);
        const fetching = inside(fetchBoth);
        await eventually(async () => !await rests());
        assert.equal((await fetching).out, "hellohello");
      }
      await eventually(rests);
      assert.deepEqual([await rests(true), await rests(true)], [false, false]);
      await grant();
    },
  });

  const server = spawn(enter, ["", "perl", "-e", SERVER], { cwd: project });
  const ended = once(server, "exit");
  await t.step("serves a later command, and this computer", async () => {
    assert.equal(`${await Promise.race([once(server.stdout, "data"), ended])}`, "up\n");
    assert.equal((await inside("curl -s 127.0.0.1:$PORT")).out, "served");
    await room.network.publish();
    assert.equal(await (await fetch(`http://127.0.0.1:${port}`)).text(), "served");
  });

  await t.step("ends what runs in it as it closes, and lets nothing more in", async () => {
    await room.close();
    await ended;
    assert.deepEqual([enter, `${project}/.mcp.json`].map(existsSync), [false, false]);
  });
});
