/** The doctor where things are wrong. */
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { userInfo } from "node:os";
import { systemClock } from "../../lib/base/async/clock.ts";
import { checkClis } from "../../lib/apps/doctor/checks/clis.ts";
import {
  checkDaemon,
  checkFolder,
  checkSettings,
  visitDaemon,
} from "../../lib/apps/doctor/checks/daemon.ts";
import { checkGh } from "../../lib/apps/doctor/checks/programs.ts";
import { checkKernel, checkTerminal } from "../../lib/apps/doctor/checks/trials.ts";
import { checkWebview } from "../../lib/apps/doctor/checks/webview.ts";
import { homeAt } from "../../lib/os/home.ts";
import { findChrome } from "../../lib/os/platform/chrome.ts";
import { LoginShell } from "../../lib/os/process/login_shell.ts";
import { INSTALL, PLAIN_SHELL, quote, worldTest } from "../support/world.ts";

const MASKS = { linuxOnly: "it hides the system's programs with bubblewrap" };
const TOKEN = "ghp_madeUp0451";

/** Runs the doctor with some of the system's files replaced, or with null emptied, for it alone. */
async function doctorWith(world, replaced, { args = [], env, options = [] } = {}) {
  const mounts = Object.entries(replaced).flatMap(([path, code]) => {
    const file = `${world.folder}/${crypto.randomUUID()}`;
    world.write(file, code === null ? "" : `#!/bin/sh\n${code}\n`, code === null ? 0o644 : 0o755);
    return ["--ro-bind", file, Deno.realPathSync(path)];
  });
  const { code, stdout, stderr } = await new Deno.Command("/usr/bin/bwrap", {
    args: ["--dev-bind", "/", "/", ...mounts, ...options, `${INSTALL}/bin/pond`, "doctor", ...args],
    cwd: world.repo,
    env: { ...world.env, ...env },
    clearEnv: true,
  }).output();
  assert.equal(new TextDecoder().decode(stderr), "");
  return { code, text: new TextDecoder().decode(stdout) };
}

function assertPasteable(world, text) {
  const secrets = [world.folder, "A User", "code/app", "/home/", TOKEN, "sk-ant", "LEAK", ":77"];
  for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} in:\n${text}`);
  assert.doesNotMatch(text, new RegExp(`\\b${userInfo().username}\\b`));
}

worldTest("with nothing in place, each check says so and gives a fix", MASKS, async (world) => {
  Deno.removeSync(`${world.home}/tools/claude`);
  Deno.removeSync(`${world.home}/tools/codex`);
  world.write(`${world.pondHome}/state.db`, `LEAK ${TOKEN} `.repeat(99));
  const [webkit] = globSync("/usr/lib{,64,/*-linux-gnu}/libwebkit2gtk-4.1.so.0");
  const gone = ["/usr/bin/git", "/usr/bin/gh", "/usr/bin/bwrap", findChrome(world.home), webkit];
  const { code, text } = await doctorWith(
    world,
    Object.fromEntries(gone.map((path) => [path, null])),
    {
      args: ["--json"],
      env: { DISPLAY: `${world.folder}/display:77`, SHELL: `${world.home}/no-shell` },
      // nono would stand in for bubblewrap.
      options: ["--tmpfs", "/usr/local"],
    },
  );
  const { ok, checks } = JSON.parse(text);
  assert.deepEqual([code, ok], [1, false]);
  const expected = {
    folder: /^ok/,
    daemon: /^fail It does not start. state.db in the Pond folder is damaged/,
    shell: /^ok/,
    git: /^fail .*does not run. Install git/,
    claude: /^fail .*not found/,
    codex: /^skip Codex was not found/,
    kernel: /^ok/,
    terminal: /^ok/,
    webview: /^fail WebKitGTK 4.1 is missing. Install/,
    keyring: /^warn .*locked or missing/,
    settings: /^skip/,
    gh: /^warn gh was not found/,
    browser: /^warn .*does not open a page/,
    sandbox: /^warn bubblewrap does not work/,
    contained: /^skip/,
    desktop: /^skip/,
  };
  assert.deepEqual(checks.map(({ name }) => name), Object.keys(expected));
  for (const { name, status, found, fix } of checks) {
    assert.match(`${status} ${found} ${fix}`, expected[name]);
    assert.equal(Boolean(fix), status === "warn" || status === "fail");
  }
  assertPasteable(world, text);
});

worldTest("programs that print secrets get none into the report", MASKS, async (world) => {
  const words = `LEAK $HOME $PWD $USER $GH_TOKEN $ANTHROPIC_API_KEY`;
  const blab = (version) => `echo "${version} ${words}"; echo "${words}" >&2`;
  world.setClaude(blab("1.0.3"));
  world.write("tools/gh", `#!/bin/sh\n${blab("gh version 2.40.1")}\n`, 0o755);
  world.write(".profile", blab(""));
  const bwrap = `${world.folder}/bwrap`;
  Deno.copyFileSync("/usr/bin/bwrap", bwrap);
  const { code, text } = await doctorWith(world, {
    "/usr/bin/git": `case "$*" in *version) ${blab("git version 2.30.2")};; esac`,
    [findChrome(world.home)]: blab("1.2.3"),
    // The real one, but it leaves the made-up user's documents in view.
    "/usr/bin/bwrap": `open=\${PWD%/pond/worktrees/*}/Documents; for word; do shift
      [ "$word" = --remount-ro ] && [ -d "$open" ] && set -- "$@" --ro-bind "$open" "$open" && open=
      set -- "$@" "$word"; done; exec ${quote(bwrap)} "$@"`,
  }, {
    env: {
      POND_HOME: `${world.home}/.bashrc/pond`,
      USER: userInfo().username,
      GH_TOKEN: TOKEN,
    },
  });
  assert.equal(code, 1);
  assert.match(
    text,
    /^FAIL +folder +The Pond folder is a file, or inside one.\n +Fix: .*POND_HOME/m,
  );
  assert.match(text, /^FAIL +git +\S+ is 2.30.2, and Pond needs/m);
  assert.match(text, /^warn +claude +Claude Code 1.0.3, from your login shell, is older/m);
  assert.match(text, /^ok +gh +gh 2.40.1/m);
  assert.match(text, /^warn +webview +There is no display/m);
  assert.match(text, /^warn +sandbox +bubblewrap lets a skill read another file at home/m);
  assertPasteable(world, text);
});

worldTest("Claude Code is the one that the daemon would start", async (world) => {
  const owner = await world.owner();
  const shell = new LoginShell(world.env, systemClock);
  const check = async () => (await checkClis(await owner.call("doctor.facts"), shell)).claude;
  const path = world.write("other/claude", "#!/bin/sh\necho 99.0.0\n", 0o755);
  await owner.call("settings.claudePath", { path });
  assert.equal((await check()).found, "Claude Code 99.0.0, at the path in Settings.");
  world.write(path, "#!/bin/sh\nexit 1\n");
  assert.match((await check()).found, /does not print its version/);
  Deno.removeSync(path);
  assert.match((await check()).found, /not a program that can run/);
  assert.match(checkSettings(await owner.call("doctor.facts")).found, /did not reach the keyring/);

  const visit = await visitDaemon({ home: homeAt(world.pondHome), root: INSTALL, env: world.env });
  visit.client.close();
  const older = { ...visit, status: { ...visit.status, version: `0.0.1 ${TOKEN}` } };
  assert.match(checkDaemon(older).found, /^It runs Pond 0\.0\.1, and this is [\d.]+$/);
  const rebuilt = { ...visit, status: { ...visit.status, outdated: true } };
  assert.match(checkDaemon(rebuilt).found, /runs the earlier build\.$/);
});

worldTest("an agent's doctor learns nothing from the daemon", {
  claude: `[ "$1" = --version ] && exit; ${PLAIN_SHELL}`,
}, async (world) => {
  const owner = await world.owner();
  const { id } = await world.json(["new"]);
  const terminal = await owner.terminal(id);
  await owner.type(terminal, "pond doctor --desktop\r");
  await owner.sees(terminal, /tells an agent no more.*skip +settings.*skip +desktop/s);
});

worldTest(
  "a damaged install, a dead display and gh with no sign-in are each named",
  async (world) => {
    const damaged = { root: `${world.folder}/install`, env: { ...world.env, DISPLAY: "x" } };
    for (const name of ["pond-ptyd", "pond-app"]) {
      world.write(`${damaged.root}/bin/${name}`, `#!/bin/sh\necho '["${TOKEN}"]'; exit 1\n`, 0o755);
    }
    for (const check of [checkKernel, checkTerminal, checkWebview]) {
      const { status, found, fix } = await check(damaged);
      assert.equal(status, "fail");
      assert.match(fix, /Install Pond again/);
      assertPasteable(world, found);
    }
    Deno.removeSync(`${damaged.root}/bin/pond-app`);
    assert.equal((await checkWebview(damaged)).found, "pond-app does not start.");
    if (Deno.build.os === "linux") {
      const env = { ...world.env, DISPLAY: `${world.folder}/display:77` };
      assert.match((await checkWebview({ root: INSTALL, env })).found, /display does not answer/);
    }
    const gh = await checkGh({ ...world.env, PATH: Deno.env.get("PATH") });
    assert.deepEqual([gh.status, gh.fix], ["warn", "Run `gh auth login`."]);
    const long = checkFolder(() => homeAt(`${world.home}/${"x".repeat(99)}`));
    assert.equal(long.found, "The Pond folder has too long a path for a socket.");
  },
);

worldTest("with no terminal to be had, that check fails", MASKS, async (world) => {
  const root = `${world.folder}/install`;
  const real = quote(`${INSTALL}/bin/pond-ptyd`);
  const script = `#!/bin/sh\nexec bwrap --dev-bind / / --tmpfs /dev/pts ${real} "$@"\n`;
  world.write(`${root}/bin/pond-ptyd`, script, 0o755);
  assert.match((await checkTerminal({ root, env: world.env })).found, /No program can run/);
});
