/** A world with a private desktop, a keyring and computer use turned on, and agents to drive it. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Changes } from "../../../lib/base/async/changes.ts";
import { REFUSALS } from "../../../lib/features/computer/refusals.ts";
import { PERMISSIONS } from "../../../lib/os/install/permissions.ts";
import { startKeyring } from "../../support/keyring.ts";
import { connectThrough } from "../../support/mcp_servers.ts";
import { eventually, PATIENCE_MS } from "../../support/waiting.ts";
import { PLAIN_SHELL, quote, ROOT, worldTest } from "../../support/world.ts";
import { startDesktop } from "../../window/desktop.ts";
import { readPng } from "./image.ts";
import { openUser } from "./user.ts";

/** `options` are those of `worldTest` and of `openStage`. */
export function stageTest(name, options, body) {
  const linuxOnly = "it needs Xvfb";
  worldTest(name, { claude: PLAIN_SHELL, linuxOnly, ...options }, async (world, t) => {
    const stage = await openStage(world, options);
    await body(stage, t).catch(async (error) => {
      // What a `pond computer-mcp` says as it fails goes to its agent's terminal.
      const screens = await Promise.all(
        (await world.json(["list"])).map(({ id }) => world.screen(id)),
      );
      // Where each of the world's processes waits tells a stopped one from one that is stuck.
      const processes = execFileSync("ps", ["-eww", "-o", "pid,ppid,stat,wchan:24,args"])
        .toString().split("\n").filter((line) => line.includes(world.folder));
      const shown = [...screens, processes.join("\n")].join("\n---\n");
      throw new Error(`The agents' screens, then the processes:\n${shown}`, { cause: error });
    });
    assert.equal(await Deno.readTextFile(`${world.pondHome}/computer.log`).catch(() => ""), "");
  });
}

/** A real install, but for a pond-computer that is given the world's folder. */
function installFor(world, lingerMs = "") {
  const root = `${world.folder}/install`;
  const words = [
    ...[Deno.execPath(), "run", "--quiet", "--no-check", "--node-modules-dir=manual"],
    ...[`--config=${ROOT}/deno.json`, ...PERMISSIONS["pond-computer"]],
    ...[`${import.meta.dirname}/helper.ts`, world.pondHome, world.install, `${lingerMs}`],
  ];
  const cache = `DENO_DIR=${quote(`${ROOT}/.tools/test-cache`)} DENO_NO_UPDATE_CHECK=1`;
  const note = `echo $$ >${quote(`${world.folder}/helper.pid`)}`;
  world.write(
    `${root}/bin/pond-computer`,
    `#!/bin/sh\n${note}\n${cache} exec ${words.map(quote).join(" ")}\n`,
    0o755,
  );
  for (const path of ["bin/pond", "bin/pond-ptyd", "lib"]) {
    Deno.symlinkSync(`${world.install}/${path}`, `${root}/${path}`);
  }
  return root;
}

export async function openStage(world, { screen = "1280x800", lingerMs, isOn = true } = {}) {
  const [desktop, keyring] = await Promise.all([startDesktop({ screen }), startKeyring(world)]);
  world.onClose(() => desktop[Symbol.asyncDispose]());
  world.env.DISPLAY = desktop.env.DISPLAY;
  world.env.XDG_RUNTIME_DIR = Deno.makeTempDirSync({ dir: world.folder });
  world.install = installFor(world, lingerMs);
  const user = openUser(desktop.env.DISPLAY);
  world.onClose(user.close);

  /** In a group of its own, which is ended with the world. */
  function start(program, args, env, cwd) {
    const child = spawn(program, args, {
      cwd,
      env: { ...world.env, GSETTINGS_BACKEND: "memory", GIO_USE_VFS: "local", ...env },
      stdio: ["pipe", "pipe", "ignore"],
      detached: true,
    });
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    world.onClose(() => isRunning() && Deno.kill(-child.pid, "SIGKILL"));
    return child;
  }

  const launcher = ["/usr/libexec", "/usr/lib"].map((folder) => `${folder}/at-spi-bus-launcher`);
  start("sh", ["-c", `${launcher.map((path) => `${path} --launch-immediately`).join(" || ")}`]);
  const [owner] = await Promise.all([
    world.owner(),
    eventually(() =>
      new Deno.Command("dbus-send", {
        args: ["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"],
        env: world.env,
      }).output().then(({ success }) => success)
    ),
  ]);
  if (isOn) await owner.call("settings.computerUse", { enabled: true });

  return {
    world,
    desktop,
    keyring,
    owner,
    user,
    start,
    helperPid: () => Number(Deno.readTextFileSync(`${world.folder}/helper.pid`)),
    /** Starts a copy of a script under a name, which makes it an app of its own. */
    async form(name, { x = 40, y = 40, colour = "#00ff00", env, source = "form.py" } = {}) {
      const script = `${world.folder}/${name}.py`;
      Deno.copyFileSync(`${import.meta.dirname}/${source}`, script);
      const form = new Form(start("/usr/bin/python3", [script, `${x}`, `${y}`, colour], env));
      await form.next("ready");
      return form;
    },
    /** Starts an agent, and connects an MCP client to a `pond computer-mcp` that runs inside it. */
    async agent() {
      const { id } = await world.json(["new"]);
      const env = `${world.folder}/${id}.env`;
      const terminal = await owner.terminal(id);
      const client = await connectThrough(
        world,
        (before) =>
          owner.type(
            terminal,
            `env -0 >${env}; (${before} pond computer-mcp; echo "It ended with $?.") &\r`,
          ),
      );
      const driver = new Driver(id, client, owner);
      const variables = Deno.readTextFileSync(env).split("\0").filter(Boolean);
      // What a program that the agent starts would get.
      driver.env = Object.fromEntries(variables.map((one) => one.split(/=(.*)/s, 2)));
      return driver;
    },
  };
}

export class Form {
  events = [];
  #changes = new Changes();
  #read = 0;

  constructor(child) {
    this.child = child;
    createInterface({ input: child.stdout }).on(
      "line",
      (line) => line.startsWith("{") && this.hear(line),
    );
  }

  hear(line) {
    this.events.push(JSON.parse(line));
    this.#changes.notify();
  }

  /** The next event of that kind, after the last that this returned, that has these details. */
  async next(event, details = {}) {
    const matches = (one, index) =>
      index >= this.#read && one.event === event &&
      Object.entries(details).every(([name, value]) => one[name] === value);
    await this.#changes.until(() => this.events.some(matches), { ms: PATIENCE_MS });
    const index = this.events.findIndex(matches);
    const wanted = JSON.stringify({ event, ...details });
    assert.ok(index >= 0, `No ${wanted} in ${JSON.stringify(this.events.slice(-10))}`);
    this.#read = index + 1;
    return this.events[index];
  }

  /** Runs a line of Python in the app. Every earlier event has been read by then. */
  async run(line = "pass") {
    this.#read = this.events.length;
    this.child.stdin.write(`${line}\n`);
    await this.next("done");
  }

  async text(name) {
    await this.run();
    return this.events.findLast((one) => one.event === "text" && one.name === name)?.text ?? "";
  }

  async count(event, name) {
    await this.run();
    return this.events.filter((one) => one.event === event && (!name || one.name === name)).length;
  }
}

export class Driver {
  constructor(id, client, owner) {
    Object.assign(this, { id, client, owner });
  }

  /** Resolves with the text and any image, or rejects with an error whose `code` is the refusal's. */
  async call(name, args = {}, options = {}) {
    const { isError, content } = await this.client.callTool(
      { name, arguments: args },
      undefined,
      options,
    ).catch((cause) => {
      // A call that seems to hang is most often waiting for a sheet that the test did not expect.
      const sheets = this.owner?.state.sheets.map((
        { title, facts },
      ) => [title, facts[2]?.text.slice(0, 80)]);
      throw new Error(`${name} ${JSON.stringify(args).slice(0, 200)}, with sheets ${sheets}`, {
        cause,
      });
    });
    const [{ text }, image] = content;
    if (!isError) return { text, png: image?.data };
    const code = Object.keys(REFUSALS).find((code) => REFUSALS[code].message === text);
    throw Object.assign(new Error(`${name}: ${text}`), { code });
  }

  /** The refusal must be that fixed sentence and no more. */
  refused(code, name, args) {
    return assert.rejects(this.call(name, args), { code });
  }

  async json(name, args) {
    return JSON.parse((await this.call(name, args)).text);
  }

  async screenshot(args) {
    return readPng((await this.call("screenshot", args)).png);
  }

  /** Makes a call that opens a sheet, and answers it after `meanwhile`. Returns the sheet. */
  async asking(grant, name, args, meanwhile) {
    const call = grant ? this.call(name, args) : this.refused("denied", name, args);
    const sheet = this.owner.nextSheet().then(meanwhile).then(() => this.owner.answer(grant));
    await Promise.all([call, sheet]);
    return sheet;
  }

  async grant(app) {
    await eventually(async () => (await this.json("list_apps")).some(({ name }) => name === app));
    await this.asking("allow", "request_access", { apps: [app], reason: "To test it" });
  }

  /** Gets access to an app. Returns its front window, and its elements' references by name. */
  async open(app) {
    await this.grant(app);
    const { window } = (await this.json("list_windows")).windows.find((one) => one.app === app);
    return { window, ...await this.references(window) };
  }

  /** Resolves with the id of the front window that passes `test`, once there is one. */
  async window(test) {
    return (await eventually(
      async () => (await this.json("list_windows")).windows.find(test),
      `a window: ${test}`,
    )).window;
  }

  /** Waits for the window to describe itself, with an element for each name that is `wanted`. */
  async references(window, ...wanted) {
    let text;
    await eventually(async () => {
      ({ text } = await this.call("snapshot", { window }).catch((error) => {
        // An app joins the accessibility bus, and starts to answer, in its own time.
        return ["computer-no-tree", "computer-unresponsive"].includes(error.code)
          ? {}
          : Promise.reject(error);
      }));
      return text && wanted.every((name) => text.includes(`"${name}`));
    }).catch((cause) => Promise.reject(new Error(`No ${wanted} in:\n${text}`, { cause })));
    const lines = [...text.matchAll(/(e\d+) (?!text )\w+ "([^"]*)"/g)];
    return {
      ...Object.fromEntries(lines.map(([, element, name]) => [name, element])),
      snapshot: text,
    };
  }
}
