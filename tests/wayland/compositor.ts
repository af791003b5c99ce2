/**
 * A private Wayland session: sway, filling a private X desktop. Its clients get no X display, and
 * the test still presses real keys and reads the pixels.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import { eventually } from "../support/waiting.ts";
import { startDesktop } from "../window/desktop.ts";

const CONFIG = `xwayland disable
swaybg_command -
swaynag_command -
default_border none
focus_on_window_activation focus
bindsym Mod1+F4 kill
`;

export async function startWayland() {
  await using stack = new AsyncDisposableStack();
  const x11 = stack.use(await startDesktop());
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-wayland-" });
  stack.defer(() => Deno.remove(folder, { recursive: true }));
  Deno.writeTextFileSync(`${folder}/config`, CONFIG);
  const session = {
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: x11.env.DBUS_SESSION_BUS_ADDRESS,
  };
  const start = ([program, ...args], env) => {
    const base = { PATH: Deno.env.get("PATH"), HOME: folder, ...session };
    const child = spawn(program, args, { env: { ...base, ...env }, stdio: "ignore" });
    const ended = once(child, "exit");
    return () => (child.kill("SIGKILL"), ended);
  };
  const socket = (pattern) => eventually(() => globSync(pattern, { cwd: folder })[0], pattern);

  // It refuses to run as root.
  const asUser = Deno.uid() === 0 ? ["unshare", "--map-user=1000", "--map-group=1000"] : [];
  stack.defer(start([...asUser, "sway", "--config", `${folder}/config`], {
    DISPLAY: x11.env.DISPLAY,
    WLR_BACKENDS: "x11",
    WLR_RENDERER: "pixman",
  }));
  session.WAYLAND_DISPLAY = await socket("wayland-?");
  const control = `${folder}/${await socket("sway-ipc.*")}`;
  const ask = (...words) => x11.run("swaymsg", "--socket", control, ...words);
  await eventually(async () => (await x11.activeTitle()).startsWith("wlroots"), "sway's window");
  await x11.run("xdotool", "getactivewindow", "windowmove", 0, 0, "windowsize", 1400, 860);
  await eventually(async () => JSON.parse(await ask("-t", "get_outputs"))[0]?.rect.width === 1400);
  const focused = async () => findFocused(JSON.parse(await ask("-t", "get_tree")));
  const readClipboard = () => x11.run("env", ...assignments(session), "wl-paste", "--no-newline");

  const started = stack.move();
  return {
    ...x11,
    env: session,
    ask,
    focused,
    activeTitle: async () => (await focused())?.name,
    readClipboard,
    async writeClipboard(text) {
      started.defer(start(["wl-copy", "--foreground", text]));
      await eventually(async () => await readClipboard() === text, "the clipboard");
    },
    [Symbol.asyncDispose]: () => started.disposeAsync(),
  };
}

const assignments = (env) => Object.entries(env).map(([name, value]) => `${name}=${value}`);

function findFocused(node) {
  return node.focused ? node : node.nodes.map(findFocused).find(Boolean);
}
