/** What every back end must hold. Each attempt first runs with no sandbox, where it must succeed. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { tryEscapes } from "../../lib/core/sandbox/conformance.ts";
import { closeSandbox } from "../../lib/features/skills/sandbox.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { backEndTest, entry } from "./support.ts";

const IS_LINUX = Deno.build.os === "linux";
const perl = (code, ...args) => quote("perl", "-MSocket", "-e", code, ...args);

backEndTest("shuts everything outside the policy", async (scene, backEnd) => {
  scene.write(".cargo/bin/cargo", "#!/bin/sh\n", 0o755);
  scene.login.PATH += `:${scene.home}/.cargo/bin:${scene.home}`;
  const { held, ...rest } = await tryEscapes(scene, await scene.open(backEnd));
  assert.deepEqual(rest, { escaped: [], untried: [] });
  assert.ok(held.includes("read a key"));
});

backEndTest("lets no datagram out", async (scene, backEnd) => {
  const { enter } = await scene.open(backEnd);
  // It listens, runs a sender in the sandbox and then one outside, and prints what came first.
  const listener = `
    my ($kind, $enter) = @ARGV;
    my $udp = $kind eq "udp";
    socket(L, $udp ? AF_INET : AF_UNIX, SOCK_DGRAM, 0);
    bind(L, $udp ? pack_sockaddr_in(0, INADDR_LOOPBACK) : pack_sockaddr_un("datagrams")) or die;
    my $open = $udp ? "socket(S, AF_INET, SOCK_DGRAM, 0)" : "socketpair(S, T, AF_UNIX, SOCK_DGRAM, 0)";
    my @send = ("perl", "-MSocket", "-e", "print 'ran '; $open;" . 'send(S, $ARGV[1], 0, pack("H*", $ARGV[0]))',
      unpack("H*", getsockname(L)));
    system($enter, "", @send, "inside");
    system(@send, "control");
    recv(L, my $first, 99, 0);
    print $first;`;
  for (const kind of ["udp", "unix"]) {
    const { out, err } = await scene.run("perl", ["-MSocket", "-e", listener, kind, enter]);
    assert.equal(out, "ran ran control", `${kind}: ${err}`);
  }
});

backEndTest("cannot type into the terminal that it was started from", async (scene, backEnd) => {
  const state = scene.write("state.json", JSON.stringify({ sandbox: await scene.open(backEnd) }));
  const type = perl(
    '$c = "x"; open(T, "</dev/tty"); print grep({ ioctl($_, 0x5412, $c) } STDIN, STDERR, T) ? "typed" : "stopped"',
  );
  // What the outer shell can read afterwards is what reached its terminal.
  const after = 'stty -icanon min 0 time 0; echo "[$(cat)]"';
  const inTerminal = async (command) => {
    const script = `script -qec ${quote(`${command} | cat; ${after}`)} /dev/null`;
    return (await scene.run("/bin/sh", ["-c", `mkfifo hold; ${script} 0<>hold; rm hold`])).out;
  };
  // Newer kernels can refuse this to everyone but root.
  assert.match(await inTerminal(type), /typed.*\[xxx\]|stopped/s);
  assert.match(await inTerminal(`${quote(...entry("run", state))} ${type}`), /stopped.*\[\]/s);
}, { skip: IS_LINUX ? undefined : "it uses Linux's ioctl number and script command" });

backEndTest("lets a skill do its work", async (scene, backEnd) => {
  const version = `${scene.home}/.nvm/versions/node/v1`;
  scene.write(`${version}/lib/tool.sh`, "#!/bin/sh\necho toolchain\n", 0o755);
  scene.link("../lib/tool.sh", `${version}/bin/tool`);
  scene.link(version, `${scene.home}/.nvm/current`);
  scene.link(
    scene.write("apps/linked", "#!/bin/sh\necho linked\n", 0o755),
    `${scene.home}/tools/linked`,
  );
  scene.login.PATH += `:${scene.home}/.nvm/current/bin`;
  scene.write(`${scene.project}/docs/new.md`, "New\n");
  const sandbox = await scene.open(backEnd, { files: { "run.sh": "#!/bin/sh\necho script\n" } });
  const inside = (...command) => scene.run(sandbox.enter, ["", ...command], { input: "input\n" });
  const work = await inside(
    "bash",
    "-ec",
    `
    cat README.md - ; git status --short; git log --format=%s; tool; linked; "$POND_SKILL_DIR/run.sh"
    cd docs; cat new.md; cat <(echo substituted); head -c1 /dev/urandom >/dev/null
    cd "$POND_SKILL_WORKSPACE"; mkdir -p a/b; echo out >a/b/f; mv a/b/f made; rm -r a
    echo kept >"$TMPDIR/kept"; touch ~/.cache; sleep 9 & kill $!
    ${perl("socketpair(A, B, AF_UNIX, SOCK_STREAM, 0) or die")}`,
  );
  assert.deepEqual(work, {
    code: 0,
    out: "Hello\ninput\n?? docs/\nStart\ntoolchain\nlinked\nscript\nNew\nsubstituted\n",
    err: "",
  });
  assert.equal(Deno.readTextFileSync(`${sandbox.workspace}/made`), "out\n");
  assert.deepEqual(await inside("sh", "-c", 'cat "$TMPDIR/kept"; exit 42'), {
    code: 42,
    out: "kept\n",
    err: "",
  });
  assert.equal((await inside("no-such-program")).code, 127);

  await closeSandbox(sandbox);
  assert.deepEqual([sandbox.temp, sandbox.enter, sandbox.workspace].map(existsSync), [
    false,
    false,
    true,
  ]);
});
