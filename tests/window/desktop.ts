/** A private Linux desktop: an X server, a window manager, a session bus and a notification server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { eventually } from "../support/waiting.ts";

/** No service folders, so that nothing of the user's is ever activated. */
const BUS_CONFIG = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`;

const NOTIFIER_CONFIG = "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n";

export async function startDesktop({ screen = "1440x900" } = {}) {
  const folder = Deno.makeTempDirSync({ prefix: "pond-desktop-" });
  const env = { PATH: Deno.env.get("PATH"), HOME: folder, LANG: "C.UTF-8" };
  const children = [];

  const start = (program, ...args) => {
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    children.unshift(child);
    return child;
  };
  const firstLine = async (child) => String((await once(child.stdout, "data"))[0]).trim();
  const file = (name, text) => {
    Deno.writeTextFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const run = async (program, ...args) => {
    const command = new Deno.Command(program, { args: args.map(String), env, clearEnv: true });
    return new TextDecoder().decode((await command.output()).stdout);
  };

  const server = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", folder];
  env.DISPLAY = `:${await firstLine(start("Xvfb", ...server, "-screen", "0", `${screen}x24`))}`;
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    start("dbus-daemon", "--nofork", "--print-address", `--config-file=${file("bus", BUS_CONFIG)}`),
  );
  // A layout with dead keys. For a key that it lacks, xdotool would remap one while we read it.
  await run("setxkbmap", "us", "-variant", "altgr-intl");
  start("dunst", "-config", file("dunstrc", NOTIFIER_CONFIG));
  await firstLine(start("openbox", "--sm-disable", "--startup", "echo ready"));

  // An XWD file: a header of big-endian words, a colour map, then the pixels.
  const screenFile = join(folder, "Xvfb_screen0");
  const header = new DataView(Deno.readFileSync(screenFile).buffer);
  const word = (index) => header.getUint32(index * 4);
  const [width, height, stride, first] = [word(4), word(5), word(12), word(0) + word(19) * 12];

  return {
    env: { DISPLAY: env.DISPLAY, DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS },
    run,
    press: (...keys) => run("xdotool", "key", ...keys),
    // To xdotool a newline is the Linefeed key, and a carriage return is Return.
    type: (text) => run("xdotool", "type", "--", text.replaceAll("\n", "\r")),
    click: ({ x, y }, button = 1) => run("xdotool", "mousemove", x, y, "click", button),
    activeTitle: async () => (await run("xdotool", "getactivewindow", "getwindowname")).trim(),
    readClipboard: (board = "clipboard") => run("xclip", "-out", "-selection", board),

    /** Resolves once another program owns the board. */
    async writeClipboard(text, board = "clipboard") {
      start("xclip", "-quiet", "-selection", board, file(board, text));
      while (await this.readClipboard(board) !== text);
    },

    /** Puts a file's bytes on the clipboard as that type. */
    async copyAs(type, path) {
      start("xclip", "-quiet", "-selection", "clipboard", "-target", type, path);
      const targets = ["-out", "-selection", "clipboard", "-target", "TARGETS"];
      while (!(await run("xclip", ...targets)).includes(type));
    },

    /** Drags addresses from another program's window, and drops them at a point. */
    async drop(addresses, { x, y }) {
      const source = start(
        "/usr/bin/python3",
        join(import.meta.dirname, "drag_source.py"),
        ...addresses,
      );
      let said = "";
      source.stdout.on("data", (chunk) => said += chunk);
      const move = (x, y) => run("xdotool", "mousemove", x, y);
      await eventually(() => said.includes("ready"), "the drag's source");
      await run("xdotool", "mousemove", 10, 10, "mousedown", 1);
      let step = 0;
      await eventually(async () => {
        await move(x + step++ % 2, y);
        return said.includes("accepted");
      }, "the window to accept the drag");
      await run("xdotool", "mouseup", 1);
      await eventually(() => source.exitCode !== null, "the drag's end");
    },

    /** The points of the screen that have this `#rrggbb` colour, row by row. */
    pointsOf(colour) {
      const image = new DataView(Deno.readFileSync(screenFile).buffer);
      const wanted = parseInt(colour.slice(1), 16);
      const points = [];
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          const pixel = image.getUint32(first + y * stride + x * 4, true) & 0xffffff;
          if (pixel === wanted) points.push({ x, y });
        }
      }
      return points;
    },

    colourAt({ x, y }) {
      using image = Deno.openSync(screenFile);
      const pixel = new Uint8Array(3);
      image.seekSync(first + y * stride + x * 4, Deno.SeekMode.Start);
      image.readSync(pixel);
      return `#${pixel.reverse().toHex()}`;
    },

    async [Symbol.asyncDispose]() {
      for (const child of children) {
        if (child.exitCode !== null || child.signalCode !== null) continue;
        child.kill();
        await once(child, "exit");
      }
      Deno.removeSync(folder, { recursive: true });
    },
  };
}
