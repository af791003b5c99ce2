/** Files that are dropped on the window or lie on the clipboard. */
import { builtin } from "../../platform/builtin.ts";
import { cString } from "../../platform/c_string.ts";
import { connect, type Native } from "./native.ts";

export const URI_LIST = "text/uri-list";

const GTK_DEST_DEFAULT_ALL = 7;
const GDK_ACTION_COPY = 2;

/** A copy of what a GtkSelectionData holds. Empty unless that is of this type. */
export function bytesOf(native: Native, data: Deno.PointerValue, type: string): Uint8Array {
  const length = native.gtk_selection_data_get_length(data);
  const isOfType = length > 0 && Deno.UnsafePointer.equals(
    native.gtk_selection_data_get_data_type(data),
    native.gdk_atom_intern(cString(type), 0),
  );
  const bytes = new Uint8Array(isOfType ? length : 0);
  if (isOfType) Deno.UnsafePointerView.copyInto(native.gtk_selection_data_get_data(data)!, bytes);
  return bytes;
}

/** Only files of this computer count. */
export function pathsIn(uriList: Uint8Array): string[] {
  return new TextDecoder().decode(uriList).split(/[\r\n\0]+/).flatMap((line) => {
    try {
      return builtin("node:url").fileURLToPath(line);
    } catch {
      return [];
    }
  });
}

/** The window takes the drop in the webview's place, so no drop can ever navigate it. */
export function takeDrops(
  native: Native,
  window: Deno.PointerValue,
  dropped: (paths: string[], at: { x: number; y: number }) => void,
): void {
  native.gtk_drag_dest_set(window, GTK_DEST_DEFAULT_ALL, null, 0, GDK_ACTION_COPY);
  native.gtk_drag_dest_add_uri_targets(window);
  const received = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "i32", "i32", "pointer"], result: "void" },
    (_window, _context, x, y, data) => dropped(pathsIn(bytesOf(native, data, URI_LIST)), { x, y }),
  );
  connect(native, window, "drag-data-received", received);
}
