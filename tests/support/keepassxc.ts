/** A real KeePassXC as the Secret Service, on a private D-Bus session and X server. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { startBus } from "./keyring.ts";
import { eventually, PATIENCE_MS } from "./waiting.ts";

const GROUP = "11111111-2222-3333-4444-555555555555";
const DATABASE = `<KeePassFile><Meta><CustomData><Item>
  <Key>FDO_SECRETS_EXPOSED_GROUP</Key><Value>{${GROUP}}</Value></Item></CustomData></Meta>
  <Root><Group><UUID>${Uint8Array.fromHex(GROUP.replaceAll("-", "")).toBase64()}</UUID>
  <Name>Root</Name></Group></Root></KeePassFile>`;

/** It has the databases "main", which is open, and "other". With `asks`, it confirms each client. */
export async function startKeePassXC(world, { asks = false } = {}) {
  const { env, send } = await startBus(world);
  const folder = `${world.folder}/keepassxc`;
  // It saves only as it locks or closes, so that no change can come in the middle of a save.
  const config = world.write(
    `${folder}/config.ini`,
    `[General]\nSingleInstance=false\nOpenPreviousDatabasesOnStartup=false\nUpdateCheckMessageShown=true
AutoSaveAfterEveryChange=false\nAutoSaveOnExit=true
[GUI]\nCheckForUpdates=false
[FdoSecrets]\nEnabled=true\nShowNotification=false\nConfirmDeleteItem=false\nConfirmAccessItem=${asks}\n`,
  );
  const key = world.write(`${folder}/key`, "a made-up key");
  const xml = world.write(`${folder}/empty.xml`, DATABASE);
  const server = spawn("Xvfb", ["-displayfd", "1", "-noreset", "-nolisten", "tcp"], { env });
  world.onClose(() => server.kill());
  env.DISPLAY = `:${String((await once(server.stdout, "data"))[0]).trim()}`;
  const run = (program, ...args) =>
    execFileSync(program, args, { env, stdio: "pipe", timeout: PATIENCE_MS }).toString();
  for (const name of ["main", "other"]) {
    run("keepassxc-cli", "import", "-q", "-k", key, "-t", "100", xml, `${folder}/${name}.kdbx`);
  }

  const tell = (method, ...args) =>
    send(
      "org.keepassxc.KeePassXC.MainWindow",
      "/keepassxc",
      `org.keepassxc.KeePassXC.MainWindow.${method}`,
      ...args.map((text) => `string:${text}`),
    );
  const isLocked = async (name) =>
    (await new Deno.Command("dbus-send", {
      args: [
        ...["--session", "--print-reply", "--dest=org.freedesktop.secrets"],
        `/org/freedesktop/secrets/collection/${name}`,
        ...["org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection"],
        "string:Locked",
      ],
      env,
    }).output().then(({ stdout }) => new TextDecoder().decode(stdout))).match(/true|false/)?.[0];
  let app;
  const keyring = {
    async start() {
      app = spawn("keepassxc", ["--config", config], { env, stdio: "ignore" });
      await keyring.open("main");
    },
    async stop() {
      // Locking saves. A request to quit is not always obeyed.
      await keyring.lock();
      const exited = once(app, "exit");
      app.kill("SIGKILL");
      await exited;
    },
    async open(name) {
      await eventually(() => tell("openDatabase", `${folder}/${name}.kdbx`, "", key));
      await eventually(async () => await isLocked(name) === "false");
    },
    async closeAll() {
      assert.ok(await tell("closeAllDatabases"));
    },
    async lock() {
      await eventually(async () =>
        await tell("lockAllDatabases") && await isLocked("main") === "true"
      );
    },
    unlock: () => keyring.open("main"),
    /** Waits for its question about a client, and allows that client. */
    allow() {
      const [dialog] = run(
        "xdotool",
        "search",
        "--sync",
        "--onlyvisible",
        "--name",
        "Access Request",
      ).split("\n");
      run("xdotool", "windowfocus", "--sync", dialog, "key", "Return");
    },
  };
  world.onClose(() => app.kill("SIGKILL"));
  await keyring.start();
  return keyring;
}
