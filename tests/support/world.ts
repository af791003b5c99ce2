/** A scratch user: a home folder, a repository, both CLIs with a scripted API, and Pond. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import process from "node:process";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { CACHED_INSTALL } from "./cached_install.ts";
import { BUNDLED, INSTALL, ROOT } from "./install.ts";
import { recordNotifications } from "./notifier.ts";
import { Peer } from "./peer.ts";
import { startScriptedApi } from "./scripted_api.ts";
import { ended, PATIENCE_MS } from "./waiting.ts";

export { BUNDLED, INSTALL, ROOT };

assert.ok(
  !existsSync(`${INSTALL}/lib/pond/release.json`),
  "Remove lib/pond/release.json from the install under test, or it would ask GitHub for updates.",
);

const TARGET = `${process.platform}-${process.arch}`;
const CODEX_PACKAGE = Deno.realPathSync(join(ROOT, "node_modules/@openai/codex"));
export const PINNED_CLAUDE = join(
  Deno.realPathSync(join(ROOT, "node_modules/@anthropic-ai/claude-code")),
  `../claude-code-${TARGET}/claude`,
);
const [PINNED_CODEX] = globSync(`../codex-${TARGET}/vendor/*/bin/codex`, { cwd: CODEX_PACKAGE })
  .map((path) => join(CODEX_PACKAGE, path));
const MADE_UP_KEY = "sk-ant-made-up-for-tests-0123456789";
const WINDOWS = 8;
const PORTS_LOCK = `/tmp/pond-agent-ports-${Deno.uid()}.lock`;

/** A stand-in for Claude Code that reports itself idle and runs what the owner types. */
export const PLAIN_SHELL = `printf '\\033]7501;state=idle\\033\\\\'; PS1='$ ' exec /bin/sh -i`;

const codexConfig = (url) =>
  `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false }
tui = { animations = false, show_tooltips = false, screen_reader_detection_done = true }
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
`;

export const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * Declares a test that gets a fresh world. Options: `script` for the API, `claude` for a stand-in's
 * shell code in place of the real one, `trusted: false` to get the trust dialog, and `env`.
 * A test of the launchers themselves says `install: INSTALL`: see cached_install.ts.
 * `linuxOnly` gives the reason why it cannot run elsewhere. A test that listens on an agent's port
 * must say `listens: true`: every daemon hands out the same blocks, so those tests take turns.
 */
export function worldTest(name, options, body) {
  if (!body) [options, body] = [{}, options];
  const ignore = Boolean(options.linuxOnly) && Deno.build.os !== "linux";
  if (ignore) name += ` (Linux only: ${options.linuxOnly})`;
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async (t) => {
    using _ = options.listens ? await inPortsTurn() : null;
    const world = new World(options);
    try {
      await body(world, t);
    } finally {
      await world.close();
    }
  });
}

/** Resolves once no other test listens on an agent's port. The turn ends when it is disposed of. */
export async function inPortsTurn() {
  const turn = Deno.openSync(PORTS_LOCK, { create: true, write: true });
  await turn.lock(true);
  return turn;
}

export class World {
  /** The `uid` and `gid` that `pond` runs as, if not the test's own. */
  user = {};
  #cleanUps = [];
  #windows = [];

  constructor({ script, claude, trusted = true, env, install = CACHED_INSTALL } = {}) {
    this.install = install;
    // Directly under /tmp, since a socket's path is short.
    this.folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-" }));
    this.home = `${this.folder}/A User's é`;
    this.pondHome = `${this.home}/pond`;
    this.api = startScriptedApi(script);
    this.env = {
      HOME: this.home,
      POND_HOME: this.pondHome,
      PATH: "/usr/bin:/bin",
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      TMPDIR: `${this.folder}/tmp`,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.folder}/no-bus`,
      GIT_CONFIG_NOSYSTEM: "1",
      ...env,
    };
    Deno.mkdirSync(this.env.TMPDIR);
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    this.write(
      ".bashrc",
      [
        `export PATH="$HOME/tools:$PATH" PS1='$ ' HISTFILE=/dev/null`,
        `export ANTHROPIC_API_KEY=${MADE_UP_KEY} ANTHROPIC_BASE_URL=${this.api.url}`,
        "export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1\n",
      ].join("\n"),
    );
    this.setClaude(claude);
    this.write(
      ".claude.json",
      JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)] },
        projects: {},
      }),
    );
    this.setCodex();
    this.write(".codex/config.toml", codexConfig(this.api.url));
    this.repo = this.makeRepo("code/app", { trusted });
  }

  /** Installs a stand-in's shell code as `claude`, or with none the pinned Claude Code. */
  setClaude(code = `exec ${quote(PINNED_CLAUDE)} "$@"`) {
    this.write("tools/claude", `#!/bin/sh\n${code}\n`, 0o755);
  }

  /**
   * Codex fetches an announcement at each start, and has no switch for that. So its proxy is the
   * scripted API, which passes nothing on.
   */
  setCodex(
    code = `OPENAI_API_KEY=made-up HTTPS_PROXY=${this.api.url} exec ${quote(PINNED_CODEX)} "$@"`,
  ) {
    this.write("tools/codex", `#!/bin/sh\n${code}\n`, 0o755);
  }

  /** `path` is absolute or from the home folder. Returns the absolute one. */
  write(path, content, mode) {
    const file = path.startsWith("/") ? path : join(this.home, path);
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeFileSync(
      file,
      typeof content === "string" ? new TextEncoder().encode(content) : content,
      { mode },
    );
    return file;
  }

  git(folder, ...args) {
    const { success, stdout, stderr } = new Deno.Command("/usr/bin/git", {
      args,
      cwd: folder,
      env: this.env,
      clearEnv: true,
    }).outputSync();
    assert.ok(success, `git ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout).trimEnd();
  }

  /** Writes and commits files, and returns the commit. */
  commit(folder, files, message = "Change") {
    for (const [path, text] of Object.entries(files)) this.write(join(folder, path), text);
    this.git(folder, "add", "--all");
    this.git(folder, "commit", "--quiet", "--allow-empty", "--message", message);
    return this.git(folder, "rev-parse", "HEAD");
  }

  addSubmodule(repo, source, path) {
    this.git(repo, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", source, path);
  }

  makeRepo(path, { branch = "main", files = { "README.md": "Hello\n" }, trusted = true } = {}) {
    const repo = join(this.home, path);
    Deno.mkdirSync(repo, { recursive: true });
    this.git(repo, "init", "--quiet", "--initial-branch", branch);
    if (files) this.commit(repo, files, "Start");
    const config = JSON.parse(Deno.readTextFileSync(`${this.home}/.claude.json`));
    config.projects[repo] = { hasTrustDialogAccepted: trusted };
    this.write(".claude.json", JSON.stringify(config));
    if (trusted) {
      const trust = `[projects.${JSON.stringify(repo)}]\ntrust_level = "trusted"\n`;
      const file = `${this.home}/.codex/config.toml`;
      if (!Deno.readTextFileSync(file).includes(trust)) {
        Deno.writeTextFileSync(file, trust, { append: true });
      }
    }
    return repo;
  }

  /** Runs the built `pond`. With `elsewhere` it is in another session, as from another terminal. */
  async pond(args, { input, cwd = this.repo, env, elsewhere = false } = {}) {
    const child = spawn(`${this.install}/bin/pond`, args, {
      cwd,
      env: { ...this.env, ...env },
      detached: elsewhere,
      timeout: PATIENCE_MS,
      ...this.user,
    });
    child.stdin.on("error", () => {}).end(input);
    const text = (stream) => stream.setEncoding("utf8").toArray().then((parts) => parts.join(""));
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, stdout, stderr };
  }

  /** Runs `pond COMMAND --json ...`, which must succeed, and returns its result. */
  async json([command, ...args], options) {
    const { code, stdout, stderr } = await this.pond([command, "--json", ...args], options);
    assert.equal(code, 0, `pond ${command}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Runs `pond COMMAND --json ...`, which must fail, and returns the failure and `exit` code. */
  async failure([command, ...args], options) {
    const { code, stdout, stderr } = await this.pond([command, "--json", ...args], options);
    assert.notEqual(code, 0, `pond ${command} succeeded: ${stdout}`);
    assert.equal(stdout, "");
    return { exit: code, ...JSON.parse(stderr).error };
  }

  /** Waits for a status through `pond wait`, and shows the screen if it does not come. */
  async status(id, status) {
    try {
      return await this.json(["wait", id, "--status", status, "--timeout", "40"]);
    } catch (error) {
      throw new Error(`${error.message}\n${(await this.pond(["read", id])).stdout}`);
    }
  }

  async screen(id) {
    return (await this.json(["read", id])).text;
  }

  /** Starts a daemon whose windows are the test's, with none open yet. `under` is a command to run it. */
  async startOwnedDaemon({ main = "owned_daemon.ts", under = [] } = {}) {
    const flags = [
      ...PERMISSIONS["pond-ptyd"],
      "--no-check",
      "--node-modules-dir=manual",
      `--config=${ROOT}/deno.json`,
    ];
    const entry = join(import.meta.dirname, main);
    const [program, ...args] = [...under, Deno.execPath(), "run", ...flags, entry, this.install];
    const child = spawn(program, [...args, `${WINDOWS}`], {
      env: { ...this.env, DENO_DIR: `${ROOT}/.tools/test-cache`, DENO_NO_UPDATE_CHECK: "1" },
      stdio: ["ignore", "pipe", "inherit", ...Array(WINDOWS + 1).fill("pipe")],
      detached: true,
    });
    const [line] = await Promise.race([once(child.stdout, "data"), once(child.stdout, "end")]);
    assert.ok(line, "the daemon ended as it started");
    assert.deepEqual(JSON.parse(line), { ready: true });
    this.#windows = child.stdio.slice(3, -1);
    this.notifier = recordNotifications(child.stdio.at(-1));
    this.onClose(() => child.stdio.forEach((stream) => stream?.destroy()));
  }

  /** The socket of the next window that the owned daemon opens, with nothing said on it yet. */
  nextWindowSocket() {
    return this.#windows.shift();
  }

  /** The next window that the owned daemon opens, by itself or through `pond`. */
  async nextWindow() {
    const owner = new Peer(this.nextWindowSocket());
    await owner.call("state.watch");
    return owner;
  }

  /** Opens a window, in an owned daemon that is started first if none runs. Returns the owner. */
  async owner() {
    const isRunning = existsSync(this.pondHome) && (await this.json(["daemon", "status"])).running;
    if (!isRunning) await this.startOwnedDaemon();
    const [owner, opened] = await Promise.all([this.nextWindow(), this.pond([])]);
    assert.equal(opened.code, 0, opened.stderr);
    return owner;
  }

  /** A connection from the test's own process, which makes it a shell. */
  shell(options) {
    const peer = new Peer(connect(`${this.pondHome}/ptyd.sock`), options);
    this.onClose(() => peer.close());
    return peer;
  }

  /** A connection from the process that `start` makes from the shell command that it is given. */
  async peerFrom(start) {
    const path = `${this.folder}/${crypto.randomUUID().slice(0, 8)}.sock`;
    const server = createServer().listen(path);
    const bridge = join(import.meta.dirname, "bridge.js");
    const words = [
      Deno.execPath(),
      "run",
      "-A",
      "--no-config",
      bridge,
      path,
      `${this.pondHome}/ptyd.sock`,
    ];
    const [[socket]] = await Promise.all([
      once(server, "connection", { signal: AbortSignal.timeout(PATIENCE_MS) }),
      start(`env DENO_DIR=/dev/null DENO_NO_UPDATE_CHECK=1 ${words.map(quote).join(" ")}`),
    ]);
    server.close();
    const peer = new Peer(socket);
    this.onClose(() => peer.close());
    return peer;
  }

  /** A connection from inside the terminal of an agent that runs `PLAIN_SHELL`. */
  async peerInside(owner, id) {
    const terminal = await owner.terminal(id);
    return this.peerFrom((command) => owner.type(terminal, `${command} &\r`));
  }

  async killDaemon() {
    const shell = this.shell();
    const { pid } = await this.json(["daemon", "status"]);
    Deno.kill(pid, "SIGKILL");
    // It counts as ended with its first thread, but keeps its socket and locks until its last.
    await Promise.all([ended(pid), shell.until(() => shell.isClosed)]);
  }

  /** The contents of every regular file under `folder`, by path. Files may go meanwhile. */
  files(folder) {
    const paths = globSync(["**", "**/.*", "**/.*/**"], { cwd: folder }).map((path) =>
      join(folder, path)
    );
    const files = new Map();
    for (const path of paths) {
      try {
        if (!Deno.lstatSync(path).isFile) continue;
        files.set(path, new TextDecoder().decode(Deno.readFileSync(path)));
      } catch (error) {
        if (!(error instanceof Deno.errors.NotFound)) throw error;
      }
    }
    return files;
  }

  onClose(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async close() {
    // Another user may not be able to read the checkout.
    if (this.user.uid === undefined) this.install = CACHED_INSTALL;
    await this.pond(["daemon", "stop"], { cwd: "/" });
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    await this.api.close();
    const log = await Deno.readTextFile(`${this.pondHome}/ptyd.log`).catch(() => "");
    await Deno.remove(this.folder, { recursive: true }).catch(() => {});
    assert.equal(log, "", "the daemon logged a fault");
  }
}
