/** The calls that Pond makes into WebKitGTK and the libraries that it links: GTK 3, GIO and GLib. */
import { cString } from "../../platform/c_string.ts";

const WEBKIT = "libwebkit2gtk-4.1.so.0";
const RTLD_LAZY = 1;

const P = "pointer";
const B = "buffer";

const LOOP = {
  g_main_context_iteration: { parameters: [P, "i32"], result: "i32" },
  g_main_context_default: { parameters: [], result: P },
  g_main_context_acquire: { parameters: [P], result: "i32" },
  g_main_context_prepare: { parameters: [P, B], result: "i32" },
  g_main_context_query: { parameters: [P, "i32", B, B, "i32"], result: "i32" },
  g_main_context_check: { parameters: [P, "i32", B, "i32"], result: "i32" },
  g_main_context_wakeup: { parameters: [P], result: "void" },
  g_poll: { parameters: [B, "u32", "i32"], result: "i32", nonblocking: true },
} as const;

const BUS = {
  ...LOOP,
  g_variant_parse: { parameters: [P, B, P, P, P], result: P },
  g_variant_get_child_value: { parameters: [P, "usize"], result: P },
  g_variant_get_type_string: { parameters: [P], result: P },
  g_variant_get_uint32: { parameters: [P], result: "u32" },
  g_variant_unref: { parameters: [P], result: "void" },
  g_bus_get_sync: { parameters: ["i32", P, P], result: P },
  g_dbus_connection_set_exit_on_close: { parameters: [P, "i32"], result: "void" },
  g_dbus_connection_call: {
    parameters: [P, B, B, B, B, P, P, "u32", "i32", P, "function", "usize"],
    result: "void",
  },
  g_dbus_connection_call_finish: { parameters: [P, P, P], result: P },
  g_dbus_connection_signal_subscribe: {
    parameters: [P, B, B, B, B, P, "u32", "function", P, P],
    result: "u32",
  },
} as const;

const SYMBOLS = {
  g_set_prgname: { parameters: [B], result: "void" },
  ...LOOP,
  g_signal_connect_data: { parameters: [P, B, "function", P, P, "u32"], result: "u64" },
  g_object_get_property: { parameters: [P, B, B], result: "void" },
  g_object_set_property: { parameters: [P, B, B], result: "void" },
  g_object_bind_property: { parameters: [P, B, P, B, "u32"], result: P },
  g_type_check_instance_is_a: { parameters: [P, "usize"], result: "i32" },
  g_value_init: { parameters: [B, "usize"], result: P },
  g_value_get_boolean: { parameters: [B], result: "i32" },
  g_value_set_boolean: { parameters: [B, "i32"], result: "void" },
  g_value_set_int: { parameters: [B, "i32"], result: "void" },

  gdk_atom_intern: { parameters: [B, "i32"], result: P },
  gdk_display_get_default: { parameters: [], result: P },
  gdk_display_get_monitor: { parameters: [P, "i32"], result: P },
  gdk_monitor_get_workarea: { parameters: [P, B], result: "void" },
  gtk_init_check: { parameters: [P, P], result: "i32" },
  gtk_settings_get_default: { parameters: [], result: P },
  gtk_drag_dest_set: { parameters: [P, "u32", P, "i32", "u32"], result: "void" },
  gtk_drag_dest_add_uri_targets: { parameters: [P], result: "void" },
  gtk_selection_data_get_data: { parameters: [P], result: P },
  gtk_selection_data_get_data_type: { parameters: [P], result: P },
  gtk_selection_data_get_length: { parameters: [P], result: "i32" },
  gtk_drag_dest_unset: { parameters: [P], result: "void" },
  gtk_widget_get_toplevel: { parameters: [P], result: P },
  gtk_widget_set_size_request: { parameters: [P, "i32", "i32"], result: "void" },
  gtk_bin_get_type: { parameters: [], result: "usize" },
  gtk_bin_get_child: { parameters: [P], result: P },
  gtk_header_bar_get_type: { parameters: [], result: "usize" },
  gtk_window_get_titlebar: { parameters: [P], result: P },
  gtk_window_present: { parameters: [P], result: "void" },
  gtk_window_set_urgency_hint: { parameters: [P, "i32"], result: "void" },
  gtk_clipboard_get: { parameters: [P], result: P },
  gtk_clipboard_set_text: { parameters: [P, B, "i32"], result: "void" },
  gtk_clipboard_request_text: { parameters: [P, "function", "usize"], result: "void" },
  gtk_clipboard_request_contents: { parameters: [P, P, "function", "usize"], result: "void" },
  gtk_clipboard_store: { parameters: [P], result: "void" },

  JSConfigureSignalForGC: { parameters: ["i32"], result: "bool" },
  webkit_navigation_policy_decision_get_navigation_action: { parameters: [P], result: P },
  webkit_navigation_action_get_request: { parameters: [P], result: P },
  webkit_uri_request_get_uri: { parameters: [P], result: P },
  webkit_policy_decision_ignore: { parameters: [P], result: "void" },
  webkit_web_view_get_input_method_context: { parameters: [P], result: P },
  webkit_input_method_context_set_enable_preedit: { parameters: [P, "i32"], result: "void" },
} as const;

export type Native = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

export type Loop = Deno.DynamicLibrary<typeof LOOP>["symbols"];
export type Gio = Deno.DynamicLibrary<typeof BUS>["symbols"];

/** Enough for the session bus, and far lighter than WebKit. */
export function loadGio(): Gio {
  return Deno.dlopen("libgio-2.0.so.0", BUS).symbols;
}

/** Links WebKit on another thread, so that `loadNative` need not. That reports any failure. */
export async function preloadNative(): Promise<void> {
  try {
    const { symbols } = Deno.dlopen("libdl.so.2", {
      dlopen: { parameters: [B, "i32"], result: P, nonblocking: true },
    });
    await symbols.dlopen(cString(WEBKIT), RTLD_LAZY);
  } catch {
    // It only saves time.
  }
}

export function loadNative(): Native {
  try {
    return Deno.dlopen(WEBKIT, SYMBOLS).symbols;
  } catch {
    throw new Error(
      "The window needs WebKitGTK 4.1. Install libwebkit2gtk-4.1-0 (Debian, Ubuntu) or " +
        "webkit2gtk4.1 (Fedora), then run `pond` again.",
    );
  }
}

/** Connects for the life of the process. */
export function connect(
  native: Native,
  object: Deno.PointerValue,
  signal: string,
  handler: { pointer: Deno.PointerObject },
): void {
  native.g_signal_connect_data(object, cString(signal), handler.pointer, null, null, 0);
}
