/** GTK's settings, as this process alone sees them. */
import { cString } from "../../platform/c_string.ts";
import type { Native } from "./native.ts";

const G_TYPE_BOOLEAN = 20n;
const G_TYPE_INT = 24n;
const G_VALUE_BYTES = 24;
const WEEK_MS = 7 * 24 * 3600 * 1000;

function gtkSwitch(native: Native, name: string): { get(): boolean; set(on: boolean): void } {
  const settings = native.gtk_settings_get_default();
  const value = new Uint8Array(G_VALUE_BYTES);
  native.g_value_init(value, G_TYPE_BOOLEAN);
  return {
    get() {
      native.g_object_get_property(settings, cString(name), value);
      return native.g_value_get_boolean(value) !== 0;
    },
    set(on) {
      native.g_value_set_boolean(value, Number(on));
      native.g_object_set_property(settings, cString(name), value);
    },
  };
}

/** Returns a setter for GTK's dark preference, for which null means the system's own choice. */
export function darkSetting(native: Native): (dark: boolean | null) => void {
  const preference = gtkSwitch(native, "gtk-application-prefer-dark-theme");
  let system: boolean | null = null;
  return (dark) => {
    if (dark !== null) {
      system ??= preference.get();
      preference.set(dark);
    } else if (system !== null) {
      preference.set(system);
      system = null;
    }
  };
}

/**
 * WebKit repaints for each blink, even of the caret in the terminal's hidden text field. With
 * blinking turned off it repaints on every frame, so the blink is made very slow instead.
 */
export function holdCaretStill(native: Native): void {
  gtkSwitch(native, "gtk-cursor-blink").set(true);
  const value = new Uint8Array(G_VALUE_BYTES);
  native.g_value_init(value, G_TYPE_INT);
  native.g_value_set_int(value, WEEK_MS);
  const settings = native.gtk_settings_get_default();
  native.g_object_set_property(settings, cString("gtk-cursor-blink-time"), value);
}
