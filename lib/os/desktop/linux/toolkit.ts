/** The desktop on Linux, through GTK 3. */
import { cString } from "../../platform/c_string.ts";
import type { Toolkit } from "../desktop.ts";
import { Clipboard } from "./clipboard.ts";
import { confine } from "./confine.ts";
import { takeDrops } from "./drops.ts";
import { titleHeaderBar } from "./header_bar.ts";
import { connect, loadNative } from "./native.ts";
import { glibRest } from "./rest.ts";
import { darkSetting, holdCaretStill } from "./settings.ts";

/** The socket and the timers get a turn at least this often. */
const MAX_DRAIN_MS = 8;
/** SIGRTMIN + 6, which neither Deno nor glibc uses. */
const COLLECTOR_SIGNAL = 40;

export function openGtk(): Toolkit {
  const native = loadNative();
  // JavaScriptCore would take SIGUSR1 for its collector, and crash on one from elsewhere.
  native.JSConfigureSignalForGC(COLLECTOR_SIGNAL);
  native.g_set_prgname(cString("pond"));
  if (!native.gtk_init_check(null, null)) {
    throw new Error("Pond cannot reach a display. Run `pond` from a desktop session.");
  }
  holdCaretStill(native);
  let toplevel: Deno.PointerValue = null;

  return {
    workArea() {
      const rectangle = new Int32Array([0, 0, 1280, 800]);
      const monitor = native.gdk_display_get_monitor(native.gdk_display_get_default(), 0);
      if (monitor) native.gdk_monitor_get_workarea(monitor, rectangle);
      return { width: rectangle[2], height: rectangle[3] };
    },

    // The webview's loop handles one event a turn, which a burst of output would outrun.
    drain() {
      const until = performance.now() + MAX_DRAIN_MS;
      let found = false;
      while (performance.now() < until && native.g_main_context_iteration(null, 0)) found = true;
      return found ? "busy" : "quiet";
    },

    rest: glibRest(native),

    raise: () => native.gtk_window_present(toplevel),

    adopt(window) {
      const view = Deno.UnsafePointer.create(window.gtkWidget());
      toplevel = native.gtk_widget_get_toplevel(view);
      native.gtk_widget_set_size_request(view, window.smallest.width, window.smallest.height);
      confine(native, view);
      titleHeaderBar(native, toplevel);
      connect(
        native,
        view,
        "web-process-terminated",
        new Deno.UnsafeCallback({ parameters: [], result: "void" }, window.crashed),
      );
      // Text that is being composed shows at the cursor, as in other terminals.
      const inputMethod = native.webkit_web_view_get_input_method_context(view);
      native.webkit_input_method_context_set_enable_preedit(inputMethod, 1);

      const clipboard = new Clipboard(native);
      const preferDark = darkSetting(native);
      return {
        accelerated: !Deno.env.has("LIBGL_ALWAYS_SOFTWARE"),
        listen(listener) {
          takeDrops(native, toplevel, listener.dropped);
        },
        copy: (board, text) => clipboard.write(board, text),
        paste: (board) => clipboard.read(board),
        pasteFiles: (options) => clipboard.readFiles(options),
        setBadge: (count) => native.gtk_window_set_urgency_hint(toplevel, count > 0 ? 1 : 0),
        setTheme: (theme) => preferDark(theme === "system" ? null : theme === "dark"),
        close: () => clipboard.handOver(),
      };
    },
  };
}
