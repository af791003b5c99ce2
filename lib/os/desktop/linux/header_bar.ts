import { cString } from "../../platform/c_string.ts";
import type { Native } from "./native.ts";

const G_BINDING_SYNC_CREATE = 2;

/**
 * Keeps the window's title in its header bar, which it has on Wayland. The webview's library puts
 * that bar inside a box, where GTK does not look for it.
 */
export function titleHeaderBar(native: Native, window: Deno.PointerValue): void {
  const box = native.gtk_window_get_titlebar(window);
  if (!box || !native.g_type_check_instance_is_a(box, native.gtk_bin_get_type())) return;
  const bar = native.gtk_bin_get_child(box);
  if (!bar || !native.g_type_check_instance_is_a(bar, native.gtk_header_bar_get_type())) return;
  const title = cString("title");
  native.g_object_bind_property(window, title, bar, title, G_BINDING_SYNC_CREATE);
}
