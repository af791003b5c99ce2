import { refusal } from "../../../lib/features/computer/refusals.ts";
import type { Environment } from "../../../lib/os/platform/system.ts";
import type { Desktop } from "../desktop.ts";
import { Capturer } from "./capture.ts";
import { Focus } from "./focus.ts";
import { hitsIn } from "./hits.ts";
import { Keymap } from "./keymap.ts";
import { Outline } from "./outline.ts";
import { Poster } from "./poster.ts";
import { Search } from "./search.ts";
import { Trees } from "./trees.ts";
import { UserWatch } from "./user_watch.ts";
import { Windows } from "./windows.ts";
import { X } from "./xlib.ts";

const EXTENSIONS = ["XInputExtension", "XTEST", "X-Resource", "Composite", "RANDR", "SHAPE"];

export function openX11(env: Environment): Desktop {
  // Xwayland shows only some of the windows and some of the user's keys, which is not safe enough.
  if (env.WAYLAND_DISPLAY || env.XDG_SESSION_TYPE === "wayland") {
    throw refusal("computer-wayland");
  }
  if (!env.DISPLAY) throw refusal("computer-no-display");
  const x = new X(env.DISPLAY);
  const [opcode, ...others] = EXTENSIONS.map((name) => x.extension(name));
  const isXwayland = x.extension("XWAYLAND") !== null;
  if (isXwayland || opcode === null || others.includes(null)) {
    x.lib.XCloseDisplay(x.display);
    throw refusal(isXwayland ? "computer-wayland" : "computer-x11-extensions");
  }

  const windows = new Windows(x);
  const keymap = new Keymap(x);
  const user = new UserWatch(x, keymap, opcode);
  const poster = new Poster(x, keymap, user);
  const focus = new Focus(x, windows, poster);
  const capturer = new Capturer(x, windows, focus);
  const outline = new Outline(x);
  const bus = env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${env.XDG_RUNTIME_DIR}/bus`;
  const trees = new Trees(bus, windows);
  const search = new Search(trees, windows);
  return {
    system: "linux",
    conventions: {
      selectAll: { modifiers: ["ctrl"], key: "a" },
      altIsMnemonic: true,
      buttonsTakeReturn: true,
      hitsAreExact: false,
    },
    displays: () => windows.displays(),
    windows: () => windows.list(),
    windowAt: (point) => windows.at(point),
    keyboardWindow: () => Promise.resolve(windows.withKeyboard()),
    capture: (window) => capturer.capture(window),
    tree: (window) => trees.of(window),
    elementsAt: async (window, point) => hitsIn(await trees.of(window), point),
    focusedElement: (window) => search.focused(window),
    find: (window, sought) => search.find(window, sought),
    secureInput: () => false,
    // Toolkits ignore the events that one X client sends to another.
    reachesInBackground: () => Promise.resolve(false),
    post: (input) => poster.post(input),
    settle: (window) => focus.settle(window),
    rememberUser: () => Promise.resolve(focus.remember()),
    raise: (window) => focus.raise(window),
    userInput: () => user.read(),
    takeKeys: (keys) => user.take(keys),
    outline: (outlines) => outline.draw(outlines),
    close() {
      keymap.restore();
      outline.draw([]);
      user.take({ escape: false, controlEscape: false });
    },
  };
}
