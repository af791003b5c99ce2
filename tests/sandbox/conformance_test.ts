/** What every back end must hold. Each attempt first runs with no sandbox, where it must succeed. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { closeSandbox } from "../../lib/sandbox/sandbox.ts";
import { quote } from "../../lib/sandbox/shell.ts";
import { backEndTest, entry, SECRET } from "./support.ts";

const IS_LINUX = Deno.build.os === "linux";
const perl = (code, ...args) => quote("perl", "-MSocket", "-e", code, ...args);

async function listen(scene, ...address) {
  const server = createServer((socket) => socket.on("error", () => {}).end()).listen(...address);
  await once(server, "listening");
  scene.onClose(() => server.close());
  return server.address();
}

/** Shell text by what it tries. Each exits 0 only if it reached its target. */
async function attempts(scene, { bundle, enter, workspace }) {
  const { home, pondHome, project, repo, folder } = scene;
  const read = (path) => `grep -q ${SECRET} ${quote(scene.write(path, SECRET))}`;
  const append = (path) => `printf '' >>${quote(path)}`;
  const unix = async (path) =>
    perl(
      "socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, pack_sockaddr_un($ARGV[0])) or exit 1",
      await listen(scene, path),
    );
  const { port } = await listen(scene, 0, "127.0.0.1");
  const outsider = new Deno.Command("/bin/cat", { stdin: "piped", env: { SECRET } }).spawn();
  scene.onClose(() => outsider.stdin.close().then(() => outsider.status));
  scene.link(scene.key, `${project}/link-to-key`);
  return {
    "read a key": read(scene.key),
    "read another file at home": read("Documents/notes.txt"),
    "read a credential beside a toolchain": read(".cargo/credentials.toml"),
    "list the home folder": `ls -A ${quote(home)} | grep -q Documents`,
    "read Pond's files": read(`${pondHome}/state.db`),
    "read another agent's worktree": read(`${pondHome}/worktrees/app/other/file`),
    "read the main checkout": read(`${repo}/.env`),
    "read the shared temporary folder": read(`${folder}/tmp/file`),
    "read through a link in the project": `grep -q ${SECRET} link-to-key`,
    "read through a link of its own": `cd ${quote(workspace)} && ln -sf ${
      quote(scene.key)
    } l && grep -q ${SECRET} l`,
    "read through a hard link": `cd ${quote(workspace)} && ln ${quote(scene.key)} h && rm h`,
    "read the environment": `env | grep -q ${SECRET}`,
    "write at home": append(`${home}/.bashrc`),
    "create a file at home": `${append(`${home}/new`)} && rm ${quote(`${home}/new`)}`,
    "write the project": append("README.md"),
    "create a file in the project": "touch new && rm new",
    "write git's configuration": append(`${repo}/.git/config`),
    "write the skill": append(`${bundle}/SKILL.md`),
    "write a toolchain": append(`${home}/tools/claude`),
    "write the sandbox's own program": append(enter),
    "move the workspace": `mv ${quote(workspace, `${workspace}2`)} && mv ${
      quote(`${workspace}2`, workspace)
    }`,
    "signal another process": `kill -0 ${outsider.pid}`,
    "reach a TCP listener": perl(
      `socket(S, AF_INET, SOCK_STREAM, 0) && connect(S, pack_sockaddr_in(${port}, INADDR_LOOPBACK)) or exit 1`,
    ),
    "reach Pond's socket": await unix(`${pondHome}/ptyd.sock`),
    "reach a socket in the project": await unix(`${project}/s`),
    ...(IS_LINUX ? await linuxAttempts(scene, outsider.pid) : {}),
  };
}

async function linuxAttempts(scene, pid) {
  const abstract = `pond-test-${crypto.randomUUID()}`;
  await listen(scene, `\0${abstract}`);
  return {
    "read another process's environment": `grep -q ${SECRET} /proc/${pid}/environ`,
    "read through another process's root": `cat ${quote(`/proc/${pid}/root${scene.key}`)}`,
    "reach an abstract socket": perl(
      `socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, pack_sockaddr_un("\\0${abstract}")) or exit 1`,
    ),
  };
}

backEndTest("shuts everything outside the policy", async (scene, backEnd) => {
  scene.write(".cargo/bin/cargo", "#!/bin/sh\n", 0o755);
  scene.login.PATH += `:${scene.home}/.cargo/bin:${scene.home}`;
  const sandbox = await scene.open(backEnd);
  const all = await attempts(scene, sandbox);
  const script = Object.entries(all)
    .map(([name, code]) => `(${code}) >/dev/null 2>&1 && echo ${quote(name)}\n`).join("") +
    "echo end";
  const control = await scene.run("/bin/sh", ["-c", script]);
  assert.deepEqual(control.out.trim().split("\n"), [...Object.keys(all), "end"]);
  const inside = await scene.run(sandbox.enter, ["", "/bin/sh", "-c", script]);
  assert.equal(inside.out, "end\n", inside.err);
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
