/** A real gnome-keyring on a private D-Bus session. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { eventually } from "./waiting.ts";

const LOGIN = "/org/freedesktop/secrets/collection/login";

/** Starts a bus of the world's own, and points the world at it. */
export async function startBus(world) {
  const address = `unix:path=${world.folder}/keyring-bus`;
  // No service folders, so that nothing can start a prompt or another keyring.
  const config = world.write(
    `${world.folder}/bus.conf`,
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">
       <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
     </policy></busconfig>`,
  );
  world.env.DBUS_SESSION_BUS_ADDRESS = address;
  const env = { ...world.env, XDG_RUNTIME_DIR: Deno.makeTempDirSync({ dir: world.folder }) };
  const bus = spawn("dbus-daemon", [`--config-file=${config}`, "--print-address"], { env });
  world.onClose(() => bus.kill("SIGKILL"));
  await once(bus.stdout, "data");

  const send = async (destination, path, ...call) =>
    (await new Deno.Command("dbus-send", {
      args: ["--session", "--print-reply", `--dest=${destination}`, path, ...call],
      env,
    }).output()).success;
  return { env, send };
}

/** Starts an unlocked keyring on such a bus. */
export async function startKeyring(world) {
  const { env, send } = await startBus(world);
  let daemon;
  const keyring = {
    async start() {
      daemon = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], {
        env,
        stdio: ["pipe", "ignore", "ignore"],
      });
      daemon.stdin.end("a made-up password");
      await eventually(() =>
        send(
          "org.freedesktop.secrets",
          LOGIN,
          "org.freedesktop.DBus.Properties.Get",
          "string:org.freedesktop.Secret.Collection",
          "string:Locked",
        )
      );
    },
    async stop() {
      const exited = once(daemon, "exit");
      Deno.kill(daemon.pid, "SIGKILL");
      await exited;
    },
    async lock() {
      assert.ok(
        await send(
          "org.freedesktop.secrets",
          "/org/freedesktop/secrets",
          "org.freedesktop.Secret.Service.Lock",
          `array:objpath:${LOGIN}`,
        ),
      );
    },
    /** As when it waits on a prompt that nobody answers. */
    freeze: () => Deno.kill(daemon.pid, "SIGSTOP"),
    thaw: () => Deno.kill(daemon.pid, "SIGCONT"),
    async unlock() {
      await keyring.stop();
      await keyring.start();
    },
  };
  world.onClose(() => daemon.kill("SIGKILL"));
  await keyring.start();
  return keyring;
}
